kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    conversion: {service: a/b}
    spec:
      properties:
        replicaCount: int32
        colour: string
        image: string
---
group: a.example.com
version: v2
extends: v1
kinds:
  Widget:
    storage: true
    spec:
      properties:
        replicaCount: null
        replicas: int32
        colour: null
        note: string
        image: null
        container: {properties: {image: string}}

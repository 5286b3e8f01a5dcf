kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    conversion: {service: a/b}
    spec:
      properties:
        image: string
---
group: a.example.com
version: v2
extends: v1
kinds:
  Widget:
    storage: true
    moved:
      spec.image: spec.container.image
    spec:
      properties:
        image: null
        owner: {type: string, required: true}
        replicas: {type: int32, required: true, default: 1}
        options: {required: true, properties: {debug: bool}}
        backup: {properties: {bucket: {type: string, required: true}}}
        container: {properties: {image: string, user: {type: string, required: true}}}

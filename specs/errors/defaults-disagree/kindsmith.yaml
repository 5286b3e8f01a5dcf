kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    conversion: {service: a/b}
    spec:
      properties:
        memory: {type: int32, default: 256}
        disk: {type: int32, default: 1024}
---
group: a.example.com
version: v2
extends: v1
kinds:
  Widget:
    storage: true
    moved:
      spec.memory: {unit: Ki}
      spec.disk: {unit: Mi}
    spec:
      properties:
        memory: {type: quantity, default: 256Mi}
        disk: {type: quantity, default: 1Gi}

kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    conversion: {service: a/b}
    spec:
      properties:
        mode: {type: string, enum: [ro, rw]}
        tier: {type: string, enum: [A]}
---
group: a.example.com
version: v2
extends: v1
kinds:
  Widget:
    storage: true
    spec:
      properties:
        mode: {enum: [ReadOnly, ReadWrite]}
        tier: {enum: [A, B]}

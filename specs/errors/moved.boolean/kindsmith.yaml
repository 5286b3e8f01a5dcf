kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    conversion: {service: a/b}
    spec:
      properties:
        tls: bool
---
group: a.example.com
version: v2
extends: v1
kinds:
  Widget:
    storage: true
    moved:
      spec.tls: {values: {true: Enabled}}
    spec:
      properties:
        tls: string

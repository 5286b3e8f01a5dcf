kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    spec:
      properties:
        wait: string
        limit: int64
---
group: a.example.com
version: v2
extends: v1
kinds:
  Widget:
    storage: true
    spec:
      properties:
        wait: duration
        limit: int32

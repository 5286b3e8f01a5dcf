kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    spec:
      properties:
        part: Part
types:
  Part:
    properties:
      name: string
---
group: a.example.com
version: v2
extends: v1
kinds:
  Widget: {storage: true}
types:
  Part: null

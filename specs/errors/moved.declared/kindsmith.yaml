kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    conversion: {service: a/b}
    spec:
      properties:
        a: {type: string, enum: [x]}
        b: int32
        c: string
        d: {type: array, items: {properties: {name: string, size: int32}}}
        e: {type: array, items: {properties: {name: string}}}
        f: int32
---
group: a.example.com
version: v2
extends: v1
kinds:
  Widget:
    storage: true
    moved:
      spec.a: {values: {x: Z}}
      spec.b: {unit: Mi}
      spec.c: {unit: s}
      spec.d: {key: name, value: size}
      spec.e: {key: nmae}
      spec.f: {value: name}
    spec:
      properties:
        a: {enum: [X]}
        b: duration
        c: duration
        d: map<string>
        e: map<string>

kindsmith: v1
group: shop.example.com
version: v1
kinds:
  Cart:
    storage: true
    spec:
      properties:
        owner: {type: string, maxLength: 36}
---
group: shop.example.com
version: v2
extends: v1
kinds:
  Cart:
    spec:
      properties:
        owner: {immutable: true}

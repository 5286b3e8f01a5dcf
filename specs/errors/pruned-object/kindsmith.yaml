kindsmith: v1
group: shop.example.com
version: v1
kinds:
  Cart:
    properties:
      metadata: object
    spec:
      properties:
        options: object
        giftWrap: {properties: {}}

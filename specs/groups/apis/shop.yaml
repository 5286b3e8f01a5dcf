group: shop.example.com
version: v1
kinds:
  Cart:
    spec:
      properties:
        lines: list<Line>
        saved: map<list<Line>>
types:
  Line:
    properties:
      article: {type: string, required: true}
      price: common.Money

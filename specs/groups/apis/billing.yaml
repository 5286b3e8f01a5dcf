group: billing.example.com
version: v1beta1
kinds:
  Invoice:
    spec:
      required: true
      properties:
        lines: list<shop.example.com/v1.Line>
        total: {type: common.Money, required: true}

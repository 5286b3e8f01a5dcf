kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    spec:
      properties:
        size: {type: quantity, validations: ["quantity(self).isGreaterThan(quantity('1'))"]}
        port: {type: intOrString, validations: ["self > 0"]}
        right: {type: quantity, validations: ["quantity(string(self)).isGreaterThan(quantity('1'))"]}

kindsmith: v1
kubernetes: "1.30"
group: example.com
version: v1
kinds:
  Host:
    spec:
      properties:
        address: {type: string, maxLength: 45, validations: [{rule: isIP(self)}]}

kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    spec:
      properties:
        names: {type: list<string>, pattern: '^a'}
        name: {type: string, minimum: 1}
        mode: {type: string, enum: [P], nullable: true}
        port: {type: intOrString, minimum: 1, maxLength: 5}

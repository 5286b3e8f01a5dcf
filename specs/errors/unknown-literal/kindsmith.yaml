kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    spec:
      validations: ["self.mode in ['Fast', 'Save', '']"]
      properties:
        mode: {type: string, required: true, enum: [Fast, Safe], validations: ["self != 'R'", "self != 'Fast'"]}

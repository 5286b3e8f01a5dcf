kindsmith: v1
group: a.example.com
version: v1
kinds:
  List:
    spec:
      properties: {a: string}

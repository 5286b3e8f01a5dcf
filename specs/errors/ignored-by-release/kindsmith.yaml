kindsmith: v1
kubernetes: "1.30"
group: example.com
version: v1
kinds:
  Host:
    selectableFields: [.spec.zone]
    spec:
      properties:
        zone: {type: string, format: k8s-short-name}

# Discriminated unions, bounds with units, known conditions, deprecated fields and partial types.
kindsmith: v1
kubernetes: "1.30"
output:
  docs: docs
  samples: samples
group: language.example.com
version: v1
kinds:
  Mirror:
    subresources: {status: {}}
    spec:
      properties:
        source: {type: Source, required: true}
        url: {type: string, description: The address to read., deprecated: Use source.git.}
        interval: {type: duration, minimum: 30s, maximum: 24h}
        memory: {type: quantity, minimum: 64Mi, maximum: 1Ti, exclusiveMaximum: true}
        job: {type: Job, partial: true}
        probe: {type: corev1.Probe, partial: true, descriptions: false}
        ports: {type: list<corev1.ContainerPort>, listMapKeys: [containerPort], partial: true, descriptions: false}
    status:
      properties:
        conditions:
          type: conditions
          descriptions: false
          known:
            Ready: {description: The source can be read., reasons: [Fetched, Failed]}
            example.com/Stalled: {reasons: [Failed]}
types:
  Source:
    union: {discriminator: type, members: {Git: git, Image: image, Artifact: image, Inline: values, None: null}}
    properties:
      type: {type: string, required: true}
      git: string
      image: string
      values: any
  Job:
    validations: [self.retries < 10]
    properties:
      command: {type: list<string>, required: true}
      retries: {type: int32, default: 3}
      steps:
        listMapKeys: [name]
        items:
          required: [name, run]
          properties: {name: string, run: string}

# One of everything that the server checks in a resource.
kindsmith: v1
output: {module: example.com/m, samples: samples}
group: results.example.com
version: v1
kinds:
  Cache:
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
    properties:
      metadata: {properties: {name: {type: string, maxLength: 40}}}
    validations: ["!self.metadata.name.startsWith('kube-')"]
    spec:
      required: true
      validations:
        - {rule: "!has(self.minReplicas) || self.minReplicas <= self.replicas", fieldPath: .minReplicas, reason: FieldValueForbidden}
      properties:
        replicas: {type: integer, default: 1}
        minReplicas: int32
        region: {type: string, maxLength: 12, immutable: true}
        epoch: {type: int64, validations: [{rule: self >= oldSelf, messageExpression: "'must not go back'"}]}
        mode:
          type: string
          enum: [Fast, Safe]
          validations: [{rule: "oldSelf.hasValue() || self == 'Fast'", optionalOldSelf: true}]
        ratio: {type: number, minimum: 0, exclusiveMinimum: true, maximum: 2, multipleOf: 0.5}
        note: {type: string, nullable: true, pattern: "^[a-z]*$"}
        address: {type: string, format: ipv4}
        timeout: {type: duration, default: 30s}
        memory: quantity
        port: intOrString
        tags: {type: set<string>, maxItems: 3}
        grid: list<list<int32>>
        limits: {type: map<int32>, maxProperties: 2}
        extra: any
        template: {type: object, embeddedResource: true, preserveUnknownFields: true}
        source:
          exactlyOneOf: [git, s3]
          properties: {git: string, s3: string}
        login:
          oneOf: [{required: [token]}, {required: [password]}]
          properties: {token: string, password: string}
        shards:
          type: array
          listMapKeys: [name]
          maxItems: 4
          items:
            properties:
              name: {type: string, required: true, maxLength: 8}
              size: {type: int32, default: 1, minimum: 1, immutable: true}
    status:
      default: {}
      properties:
        replicas: integer
        selector: string
        phase: {type: string, enum: [Up, Down], default: Down}
        conditions: conditions
  CacheClass:
    scope: Cluster
    properties:
      driver: {type: string, required: true, minLength: 2}
      status: {properties: {ready: {type: bool, required: true}}}

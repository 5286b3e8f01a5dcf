kindsmith: v1
guards: false
waive: {pruned-object: The imported CRDs were like this., unset-replicas: The imported CRDs were like this.}
group: parts.example.com
version: v1

kinds:
  Blob: {x-kubernetes-preserve-unknown-fields: true}

  Gadget:
    plural: gadgetry
    singular: gizmo
    listKind: Gadgets
    shortNames: [gd]
    categories: [all]
    scope: Cluster
    labels: {enabled: "on", tier: "1.0"}
    annotations: {note: "a: b # c"}
    subresources: {scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}, status: {}}
    printerColumns:
      - {name: Count, jsonPath: .spec.count}
      - {name: Text, jsonPath: .spec.count, type: string, priority: 1}
      - {name: Ready, jsonPath: '.status.checks[?(@.type=="Ready")].status'}
      - {name: Since, jsonPath: .status.since, type: date}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    selectableFields: [.spec.mode]
    title: Gadget
    externalDocs: {description: The manual., url: "https://example.com/gadget"}
    spec:
      required: true
      atMostOneOf: [ratio, big]
      properties:
        id: {type: string, required: true, immutable: true, maxLength: 10}
        alias:
          type: string
          validations:
            - {rule: self == oldSelf, message: alias is immutable}
        count: {type: int32, minimum: 0, maximum: 1000, exclusiveMaximum: true, multipleOf: 2, example: 4}
        ratio: {type: number, minimum: 0.5, exclusiveMinimum: true}
        big: {type: int64, enum: [9007199254740993, -1, 1], maximum: 1.2345678901234568e+18}
        mode: {type: string, default: "on", enum: ["on", "off", "8.0", "", "null"]}
        note:
          type: string
          description: "Ends in a space. \n Holds {{ .Values.x }}, */ and\n+marker: text"
          nullable: true
        timeout: {type: string, pattern: "^[0-9]+(ms|s|m|h|d|w|y)$"}
        port: IntOrString
        size: Quantity
        small: intOrString
        matrix: {type: list<list<integer>>, items: {maxItems: 3, items: {nullable: true}}}
        tags: {type: set<string>, items: {maxLength: 5}}
        open: {type: object, additionalProperties: true}
        closed: {type: object, additionalProperties: false}
        empty: object
        anything: any
        things: list<any>
        values: {type: object, additionalProperties: {type: object, preserveUnknownFields: true}}
        partly:
          required: [other]
          preserveUnknownFields: true
          properties:
            known: bool
        untyped:
          x-kubernetes-preserve-unknown-fields: true
          properties:
            known: bool
        untypedList: {x-kubernetes-preserve-unknown-fields: true, items: string}
        object: {type: object, preserveUnknownFields: true, embeddedResource: true}
        template:
          embeddedResource: true
          properties:
            metadata: object
            spec:
              properties:
                image: string
        source:
          default: {url: a}
          properties:
            url: string
            path: string
          oneOf:
            - {required: [url]}
            - properties:
                path: {minLength: 2}
              required: [path]
          not: {required: [path, url]}
      validations:
        - rule: "!has(self.count) || self.count < 100"
          messageExpression: "'too many for ' + self.id"
          reason: FieldValueForbidden
          fieldPath: .count
        - {rule: "!oldSelf.hasValue() || has(self.count) || !has(oldSelf.value().count)", optionalOldSelf: true}
    status:
      properties:
        count: integer
        since: time
        checks:
          type: array
          listMapKeys: [type]
          items:
            properties:
              type: {type: string, required: true}
              status: string
    properties:
      kind: {type: string, enum: [Gadget]}
      metadata:
        required: true
        properties:
          name: {type: string, maxLength: 20}
      data: map<bytes>
    validations:
      - self.metadata.name != 'default'

types:
  IntOrString: {x-kubernetes-int-or-string: true}

  Quantity:
    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
    x-kubernetes-int-or-string: true
    anyOf: [{type: integer}, {type: string}]

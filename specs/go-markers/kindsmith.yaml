# Everything here has a marker: controller-gen builds the same CRD without a patch.
kindsmith: v1
group: markers.example.com
version: v1
guards: false
kinds:
  Policy:
    description: Policy has every marker.
    plural: rules
    singular: rule
    shortNames: [pl, p2]
    categories: [all]
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas, labelSelectorPath: .status.selector}
    selectableFields: [.spec.name]
    embeds: [Checked]
    validations: ["self.metadata.name != 'none'"]
    spec:
      required: true
      exactlyOneOf: [short, long]
      properties:
        replicas: {type: integer, minimum: 0, maximum: 10, exclusiveMaximum: true, multipleOf: 2}
        ratio: {type: float64, minimum: -0.5, example: 0.25}
        name: {type: Name, immutable: true}
        short: {type: Name, maxLength: 5}
        long: {type: Name, description: A longer name., default: long}
        level: {type: Level, enum: [low]}
        levels: {type: set<Level>, maxItems: 2}
        size: Size
        smallSize: {type: Size, maximum: 5}
        foreign: {type: other.example.com/v1.Count, maximum: 3}
        alias: Alias
        protocol: Protocol
        counts: {type: list<integer>, minItems: 1, maxItems: 4, items: {minimum: 1, validations: [self != 3]}}
        names: {type: Names, maxItems: 3, listType: atomic}
        entries: {type: list<Entry>, listMapKeys: [key], maxItems: 8, example: [{key: a}]}
        entry: {type: Entry, minProperties: 1, mapType: atomic, nullable: true, validations: ["self.key != 'b'"]}
        labels: {type: map<string>, maxProperties: 4, mapType: atomic, externalDocs: {url: "https://example.com/labels"}}
        uri: {type: string, format: uri, title: A URI}
        timeout: duration
        raw: any
        metadata: metav1.ObjectMeta
        reference: {type: corev1.LocalObjectReference, mapType: granular}
    status:
      properties:
        replicas: int32
        selector: string
        conditions: conditions
types:
  Checked:
    validations: ["!has(self.note) || self.note != ''"]
    properties:
      note: {type: string, maxLength: 5}
  Name: {type: string, description: A name., minLength: 1, maxLength: 63, pattern: "^[a-z]+$"}
  Alias: Name
  Protocol: corev1.Protocol
  Level: {type: string, enum: [low, high]}
  Size: {type: integer, maximum: 100, default: 1}
  Names: {type: set<Name>, maxItems: 10}
  Entry:
    validations: [{rule: "self.key != 'c'", messageExpression: "'not ' + self.key", reason: FieldValueForbidden, fieldPath: .key}]
    properties:
      key: {type: string, required: true, maxLength: 5}
---
group: other.example.com
version: v1
types:
  Count: {type: int32, minimum: 1}

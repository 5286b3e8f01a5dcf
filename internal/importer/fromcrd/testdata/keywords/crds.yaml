# Every keyword of a CRD, and the schemas that Go holds least easily.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgetry.parts.example.com
  labels: {tier: "1.0", enabled: "on"}
  annotations: {controller-gen.kubebuilder.io/version: v0.9.0, note: "a: b # c"}
spec:
  group: parts.example.com
  scope: Cluster
  names: {kind: Gadget, plural: gadgetry, singular: gizmo, listKind: Gadgets, shortNames: [gd], categories: [all]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}
    selectableFields: [{jsonPath: .spec.mode}]
    additionalPrinterColumns:
    - {name: Count, type: integer, jsonPath: .spec.count, priority: 0}
    - {name: Text, type: string, jsonPath: .spec.count, priority: 1}
    - {name: Ready, type: string, jsonPath: '.status.checks[?(@.type=="Ready")].status'}
    - {name: Since, type: date, jsonPath: .status.since}
    - {name: Age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        type: object
        title: Gadget
        externalDocs: {url: "https://example.com/gadget", description: The manual.}
        required: [metadata, spec]
        x-kubernetes-validations: [{rule: "self.metadata.name != 'default'"}]
        properties:
          apiVersion: {type: string}
          kind: {type: string, enum: [Gadget]}
          metadata:
            type: object
            properties: {name: {type: string, maxLength: 20}}
          data: {type: object, additionalProperties: {type: string, format: byte}}
          spec:
            type: object
            required: [id]
            x-kubernetes-validations:
            - rule: "!has(self.count) || self.count < 100"
              messageExpression: "'too many for ' + self.id"
              reason: FieldValueForbidden
              fieldPath: .count
            - {rule: "!oldSelf.hasValue() || has(self.count) || !has(oldSelf.value().count)", optionalOldSelf: true}
            - {rule: "(has(self.ratio) ? 1 : 0) + (has(self.big) ? 1 : 0) <= 1", message: "at most one of ratio, big may be set"}
            properties:
              id:
                type: string
                maxLength: 10
                x-kubernetes-validations: [{rule: self == oldSelf, message: id is immutable}]
              alias:
                type: string
                x-kubernetes-validations: [{rule: self == oldSelf, message: alias is immutable}]
              count: {type: integer, format: int32, minimum: 0, exclusiveMaximum: true, maximum: 1000, multipleOf: 2, example: 4}
              ratio: {type: number, minimum: 0.5, exclusiveMinimum: true, uniqueItems: false}
              big: {type: integer, format: int64, enum: [9007199254740993, -1, 1], maximum: 1234567890123456789}
              mode: {type: string, enum: ["on", "off", "8.0", "", "null"], default: "on"}
              note: {type: string, nullable: true, description: "Ends in a space. \n Holds {{ .Values.x }}, */ and\n+marker: text"}
              timeout: {type: string, pattern: "^[0-9]+(ms|s|m|h|d|w|y)$"}
              port: {x-kubernetes-int-or-string: true}
              size:
                anyOf: [{type: integer}, {type: string}]
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
              small: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true, minimum: -2147483648, maximum: 2147483647}
              matrix: {type: array, items: {type: array, maxItems: 3, items: {type: integer, nullable: true}}}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string, maxLength: 5}}
              open: {type: object, additionalProperties: true}
              closed: {type: object, additionalProperties: false}
              empty: {type: object}
              anything: {x-kubernetes-preserve-unknown-fields: true}
              things: {type: array, items: {x-kubernetes-preserve-unknown-fields: true}}
              values: {type: object, additionalProperties: {type: object, x-kubernetes-preserve-unknown-fields: true}}
              partly: {type: object, x-kubernetes-preserve-unknown-fields: true, required: [other], properties: {known: {type: boolean}}}
              untyped: {x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: boolean}}}
              untypedList: {x-kubernetes-preserve-unknown-fields: true, items: {type: string}}
              object: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                properties:
                  metadata: {type: object}
                  spec: {type: object, properties: {image: {type: string}}}
              source:
                type: object
                default: {url: a}
                oneOf: [{required: [url]}, {required: [path], properties: {path: {minLength: 2}}}]
                not: {required: [url, path]}
                properties: {url: {type: string}, path: {type: string}}
          status:
            type: object
            properties:
              count: {type: integer}
              since: {type: string, format: date-time}
              checks:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [type]
                items:
                  type: object
                  required: [type]
                  properties: {type: {type: string}, status: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: blobs.parts.example.com}
spec:
  group: parts.example.com
  scope: Namespaced
  names: {kind: Blob, plural: blobs}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: parts.example.com/v1
kind: Gadget
metadata: {name: full}
data: {a: aGk=}
spec:
  id: ""
  count: 0
  big: 9007199254740993
  mode: ""
  timeout: 2d
  port: 5000000000
  size: "1e2.5"
  small: 10%
  matrix: [[1, null], []]
  tags: []
  open: {a: 1}
  closed: {}
  empty: {}
  anything: [1, {a: false}]
  things: [a, 1.5, {}]
  values: {a: {b: {c: 0}}}
  partly: {known: false, other: [1]}
  untyped: text
  untypedList: [a]
  object: {apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {x: 1}}
  template: {apiVersion: v1, kind: Pod, metadata: {labels: {a: b}}, spec: {image: ""}}
  source: {path: ab}
---
apiVersion: parts.example.com/v1
kind: Blob
metadata: {name: free}
spec: {a: [1]}
other: true

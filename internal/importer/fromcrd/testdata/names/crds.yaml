# Names that clash in Go, or that Go cannot hold.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resources.go.example.com}
spec:
  group: go.example.com
  scope: Namespaced
  names: {kind: Resource, plural: resources}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          getName: {type: string}
          list: {type: object, properties: {a: {type: string}}}
          spec:
            type: object
            properties:
              max_age: {type: integer}
              maxAge: {type: integer}
              max-age: {type: integer}
              "-": {type: string}
              "../../x": {type: string}
              properties: {type: string}
              required: {type: boolean}
              "on": {type: boolean}
              tls: {type: object, properties: {config: {type: object, properties: {a: {type: string}}}}}
              tlsConfig: {type: object, properties: {b: {type: string}}}
              actions: {type: array, items: {type: string, enum: [replace, Replace, REPLACE]}}
              quoted: {type: object, properties: {"a,b": {type: string}}}
              first: {type: object, properties: {groupVersion: &shared {type: object, properties: {group: {type: string}}}}}
              second: {type: object, properties: {groupVersion: *shared, more: {type: string}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: postgresqls.go.example.org}
spec:
  group: go.example.org
  scope: Namespaced
  names: {kind: postgresql, plural: postgresqls}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
---
apiVersion: go.example.com/v1
kind: Resource
metadata: {name: all}
getName: a
list: {a: b}
spec: {max_age: 1, maxAge: 2, max-age: 3, "-": d, "../../x": e, "on": false, tls: {config: {a: f}}, tlsConfig: {b: g}, actions: [REPLACE], quoted: {"a,b": h}}
---
apiVersion: go.example.org/v1
kind: postgresql
metadata: {name: plain}

kindsmith: v1
group: go.example.com
version: v1
go: {package: api/goexamplecom/v1}

kinds:
  Resource:
    go: {name: ResourceObject}
    spec:
      properties:
        max_age: integer
        maxAge: {type: integer, go: {name: MaxAgeField}}
        max-age: {type: integer, go: {name: MaxAgeFieldField}}
        "-": string
        "../../x": string
        properties: string
        required: bool
        "on": bool
        tls:
          properties:
            config: TLSList
        tlsConfig:
          properties:
            b: string
        actions:
          type: list<string>
          items: {enum: [replace, Replace, REPLACE], go: {enumNames: {Replace: ResourceSpecActionsReplaceValue}}}
        quoted:
          go: {type: runtime.RawExtension}
          properties:
            a,b: string
        first:
          properties:
            groupVersion: FirstGroupVersion
        second:
          properties:
            groupVersion: FirstGroupVersion
            more: string
    properties:
      getName: string
      list: TLSList

types:
  FirstGroupVersion:
    properties:
      group: string

  TLSList:
    properties:
      a: string
---
group: go.example.org
version: v1
go: {package: api/goexampleorg/v1}

kinds:
  postgresql: {}

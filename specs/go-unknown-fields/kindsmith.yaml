# What the schema preserves and does not name is kept in Go too.
kindsmith: v1
waive: [inert-default]
group: unknown.example.com
version: v1
kinds:
  Plugin:
    preserveUnknownFields: true
    spec:
      properties:
        settings: Settings
        extended:
          embeds: [Settings]
          properties:
            level: {type: int32, required: true}
        list: {type: list<Settings>, default: [{name: a, other: {b: 1}}]}
        resource: {type: object, embeddedResource: true, preserveUnknownFields: true}
        manifest:
          embeddedResource: true
          properties:
            data: map<string>
        port: {x-kubernetes-int-or-string: true}
        ports: {type: array, items: {x-kubernetes-int-or-string: true}}
        open: {type: object, additionalProperties: true}
        nothing: {properties: {}}
types:
  Settings:
    preserveUnknownFields: true
    maxProperties: 10
    properties:
      name: string

kindsmith: v1
group: apps.example.com
version: v1
output: {module: example.com/m, openapi: openapi.json, samples: samples}
kinds:
  Site:
    subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
    spec:
      required: true
      properties:
        replicas: {type: int32, required: true, default: 1}
        source: Source
        mirror: {type: Source, description: Mirror is tried second., validations: ["!has(self.git) || size(self.git) > 0"]}
        exactly: Exactly
        atMost: AtMost
        atLeast: AtLeast
        optional: Optional
        defaulted: Defaulted
        two: Two
        tier: Tier
        route: Route
        resources: corev1.ResourceRequirements
        port: intOrString
        values: any
    status:
      properties:
        replicas: int32
        conditions: conditions
  SiteClass:
    scope: Cluster
    properties:
      defaults: corev1.ResourceRequirements
types:
  Tier: {type: string, enum: [Free, Paid]}
  Source:
    description: Source is where the files come from.
    union: {discriminator: type, members: {Git: git, Image: image, Artifact: image, Empty: null}}
    properties: {type: {type: string, required: true}, git: string, image: string}
  Exactly: {exactlyOneOf: [a, b, c], properties: {a: string, b: string, c: string}}
  AtMost: {atMostOneOf: [a, b, c], properties: {a: string, b: string, c: string}}
  AtLeast: {atLeastOneOf: [a, b, c], properties: {a: string, b: string, c: string}}
  Optional:
    union: {discriminator: type, members: {A: a, B: b}}
    properties: {type: string, a: string, b: string}
  Defaulted:
    union: {discriminator: type, members: {A: a, B: b, Empty: null}}
    properties: {type: {type: string, default: A}, a: string, b: string}
  Two:
    exactlyOneOf: [a, b]
    atMostOneOf: [b, c]
    properties: {a: string, b: string, c: string}
  Route:
    maxDepth: 3
    properties: {receiver: string, routes: list<Route>}

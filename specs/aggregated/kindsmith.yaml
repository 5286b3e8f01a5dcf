# An aggregated API server: two versions that convert, both subresources, protobuf, and a kind without a namespace.
# The CRDs are written too, so that tests can compare the server with them.
kindsmith: v1
output:
  apiserver: pkg/apiserver
  protobuf: true
group: queues.example.com
version: v1beta1

kinds:
  Queue:
    description: Queue holds messages until its workers take them.
    deprecated: true
    shortNames: [qu]
    categories: [messaging]
    conversion: {service: queues-system/queues-webhook}
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.workers}
    selectableFields: [.spec.tier]
    printerColumns:
      - {name: Tier, type: string, jsonPath: .spec.tier}
    spec:
      required: true
      properties:
        capacity: {type: int32, required: true, minimum: 0, description: Capacity is how many messages fit.}
        size: {type: int32, default: 1, maximum: 10, description: Size is the number of workers.}
        tier: {type: string, enum: [Standard, Fast], default: Standard}
        region: {type: string, maxLength: 20, immutable: true}
        retention: duration
        durable: bool
        routes: {type: list<Route>, listMapKeys: [name], maxItems: 10}
        settings: any
    status:
      properties:
        workers: int32

types:
  Route:
    exactlyOneOf: [url, queue]
    properties:
      name: {type: string, required: true, maxLength: 20}
      url: string
      queue: string
---
group: queues.example.com
version: v1
extends: v1beta1

kinds:
  Queue:
    storage: true
    selectableFields: [.spec.tier, .spec.durable]
    moved:
      spec.size: spec.workers
    subresources:
      scale: {specReplicasPath: .spec.workers}
    spec:
      properties:
        size: null
        workers: {type: int32, default: 1, maximum: 10, description: Workers is the number of workers.}
        priority: {type: int32, maximum: 9, description: Priority is new in v1.}

  QueueClass:
    description: QueueClass names a broker for queues in all namespaces.
    scope: Cluster
    properties:
      broker: {type: string, required: true}

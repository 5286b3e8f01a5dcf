# Objects that lose something in another version. Between them they cause every form of entry in the annotation.
- apiVersion: tasks.example.com/v1alpha1
  kind: Task
  spec: {image: a, debug: false, size: 0, steps: [{name: b, cmd: []}]}
- apiVersion: tasks.example.com/v1
  kind: Task
  metadata: {annotations: {other: kept}}
  spec:
    container: {image: a, env: {"a.io/b": "<é>"}}
    steps: [{name: 'b "c"', retries: 0}, {name: d}, {name: e, retries: 3}]
  status:
    conditions: [{type: Ready, status: "True", reason: Done, message: "", lastTransitionTime: "2024-02-29T12:00:00Z"}]
- apiVersion: stores.example.com/v1
  kind: Store
  spec: {volume: {class: a}, replicas: 1, timeout: 1.5s, security: {}, backup: {keep: 3}}
- apiVersion: stores.example.com/v1
  kind: Store
  spec:
    volume: {class: a}
    replicas: 1
    listeners: [{port: 1, hostPort: 2}, {port: 1, protocol: UDP, hostPort: 3}]
    rules: [{match: a, weight: 5}, {match: b}]
- apiVersion: stores.example.com/v1alpha1
  kind: Store
  spec: {class: a, address: "a:1", extra: {a: 1, b: 2}}
- apiVersion: stores.example.com/v1alpha1
  kind: Store
  spec: {class: a, replicas: 1, rules: [{match: a, log: true}], pools: {a: [{log: true}], "b.c": [{log: false}]}}

# A target release, and the guards that it turns on.
kindsmith: v1
kubernetes: 1.30
group: target.example.com
version: v1
imports:
  wire: github.com/kindsmith/kindsmith/golden/cases/target/wire
kinds:
  Guarded:
    description: Admits only what Go can decode.
    spec:
      properties:
        count: int32
        unguarded: {type: int32, guards: false}
        at: time
        precise: metav1.MicroTime
        wait: metav1.Duration
        size: quantity
        resources: corev1.ResourceList
        action: {type: corev1.TCPSocketAction, descriptions: false}
        counters: wire.Counters
        tree: Node
        waits: {type: list<duration>, maxItems: 8, immutable: true}
        sizes: {type: map<quantity>, maxProperties: 8, immutable: true}
types:
  Node:
    maxDepth: 2
    properties:
      weight: int32
      children: list<Node>

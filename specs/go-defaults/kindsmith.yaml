# Defaults of every type, inside every shape, and inside each other.
kindsmith: v1
group: defaults.example.com
version: v1
waive: [inert-default]
kinds:
  Server:
    spec:
      default: {}
      embeds: [Common]
      properties:
        offset: {type: int32, default: -1}
        big: {type: int64, default: 9007199254740993}
        bigs: {type: list<int64>, default: [9007199254740993]}
        ratio: {type: float64, default: 1}
        enabled: {type: bool, default: true}
        empty: {type: list<string>, default: []}
        mode: {type: string, enum: [Fast, Safe], default: Safe}
        blob: {type: bytes, default: aGk=}
        timeout: {type: duration, default: 1m30s}
        memory: {type: quantity, default: 1Gi}
        port: {type: intOrString, default: http}
        wide: {x-kubernetes-int-or-string: true, default: 5000000000}
        since: {type: time, default: "2020-01-02T03:04:05Z"}
        raw: {type: any, default: {a: [1, b]}}
        limit: Limit
        main: {type: Listener, default: {name: main, port: 8}}
        optional: Listener
        listeners: {type: Listeners, default: [{name: a, port: 2}, {name: b, port: 1, tls: {}}]}
        byName: map<Listener>
        nested: list<map<list<Listener>>>
        pointers: {type: list<Listener>, items: {default: {name: filled, port: 3}, go: {pointer: true}}}
        ports: list<corev1.ContainerPort>
        selector: {type: metav1.LabelSelector, default: {matchLabels: {app: a}}}
        route: Route
    status:
      properties:
        phase: {type: string, default: Pending}
types:
  Common:
    properties:
      zone: {type: string, default: a}
  Limit: {type: int32, default: 10}
  Listeners: list<Listener>
  Listener:
    properties:
      name: {type: string, required: true}
      port: {type: int32, required: true, default: 80}
      tls:
        properties:
          version: {type: string, default: "1.3"}
  Route:
    maxDepth: 2
    belowMaxDepth: preserve
    properties:
      weight: {type: int32, default: 1}
      next: Route
      routes: list<Route>

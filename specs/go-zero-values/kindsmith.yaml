# Zero values survive, and what is unset is not written.
kindsmith: v1
group: zero.example.com
version: v1
guards: false
kinds:
  Switch:
    spec:
      required: true
      properties:
        name: {type: string, required: true}
        enabled: {type: bool, default: true}
        count: {type: int32, default: 3}
        label: {type: string, default: main}
        hosts: {type: list<string>, default: [a]}
        weights: {type: map<int32>, default: {a: 1}}
        since: time
        window:
          properties:
            hours: {type: int32, required: true, minimum: 1}
    status:
      properties:
        ready: {type: bool, required: true}

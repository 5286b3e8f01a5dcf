- converted:
    apiVersion: tasks.example.com/v1
    kind: Task
    metadata:
      annotations:
        tasks.example.com/conversion-data: '{"version":1,"lost":{"v1alpha1>v1beta1":{"spec.debug":false}}}'
      name: example
    spec:
      container:
        image: a
      replicas: 0
      steps:
      - command: []
        name: b
  original:
    apiVersion: tasks.example.com/v1alpha1
    kind: Task
    metadata:
      name: example
    spec:
      debug: false
      image: a
      size: 0
      steps:
      - cmd: []
        name: b
- converted:
    apiVersion: tasks.example.com/v1beta1
    kind: Task
    metadata:
      annotations:
        tasks.example.com/conversion-data: '{"version":1,"lost":{"v1alpha1>v1beta1":{"spec.debug":false}}}'
      name: example
    spec:
      image: a
      replicas: 0
      steps:
      - command: []
        name: b
  original:
    apiVersion: tasks.example.com/v1alpha1
    kind: Task
    metadata:
      name: example
    spec:
      debug: false
      image: a
      size: 0
      steps:
      - cmd: []
        name: b
- converted:
    apiVersion: tasks.example.com/v1beta1
    kind: Task
    metadata:
      annotations:
        other: kept
        tasks.example.com/conversion-data: '{"version":1,"lost":{"v1>v1beta1":{"spec.container.env":{"a.io/b":"<é>"},"status.conditions":[{"type":"Ready","status":"True","lastTransitionTime":"2024-02-29T12:00:00Z","reason":"Done","message":""}]}}}'
      name: example
    spec:
      image: a
      steps:
      - name: b "c"
        retries: 0
      - name: d
      - name: e
        retries: 3
  original:
    apiVersion: tasks.example.com/v1
    kind: Task
    metadata:
      annotations:
        other: kept
      name: example
    spec:
      container:
        env:
          a.io/b: <é>
        image: a
      steps:
      - name: b "c"
        retries: 0
      - name: d
      - name: e
        retries: 3
    status:
      conditions:
      - lastTransitionTime: "2024-02-29T12:00:00Z"
        message: ""
        reason: Done
        status: "True"
        type: Ready
- converted:
    apiVersion: tasks.example.com/v1alpha1
    kind: Task
    metadata:
      annotations:
        other: kept
        tasks.example.com/conversion-data: '{"version":1,"lost":{"v1>v1beta1":{"spec.container.env":{"a.io/b":"<é>"},"status.conditions":[{"type":"Ready","status":"True","lastTransitionTime":"2024-02-29T12:00:00Z","reason":"Done","message":""}]},"v1beta1>v1alpha1":{"spec.steps[\"b
          \\\"c\\\"\"].retries":0,"spec.steps[\"e\"].retries":3}}}'
      name: example
    spec:
      image: a
      steps:
      - name: b "c"
      - name: d
      - name: e
  original:
    apiVersion: tasks.example.com/v1
    kind: Task
    metadata:
      annotations:
        other: kept
      name: example
    spec:
      container:
        env:
          a.io/b: <é>
        image: a
      steps:
      - name: b "c"
        retries: 0
      - name: d
      - name: e
        retries: 3
    status:
      conditions:
      - lastTransitionTime: "2024-02-29T12:00:00Z"
        message: ""
        reason: Done
        status: "True"
        type: Ready
- converted:
    apiVersion: stores.example.com/v1alpha1
    kind: Store
    metadata:
      annotations:
        stores.example.com/conversion-data: '{"version":1,"lost":{"v1>v1alpha1":{"spec.backup.keep":3,"spec.security?":true,"spec.timeout":{"actual":"1.5s","computed":"1s"}}}}'
      name: example
    spec:
      backup: {}
      class: a
      replicas: 1
      timeout: 1
  original:
    apiVersion: stores.example.com/v1
    kind: Store
    metadata:
      name: example
    spec:
      backup:
        keep: 3
      replicas: 1
      security: {}
      timeout: 1.5s
      volume:
        class: a
- converted:
    apiVersion: stores.example.com/v1alpha1
    kind: Store
    metadata:
      annotations:
        stores.example.com/conversion-data: '{"version":1,"lost":{"v1>v1alpha1":{"spec.listeners[1,\"TCP\"].hostPort":2,"spec.listeners[1,\"UDP\"].hostPort":3,"spec.rules#":"707a1e158eefc905","spec.rules[0].weight":5}}}'
      name: example
    spec:
      class: a
      ports:
      - number: 1
      - number: 1
        protocol: UDP
      replicas: 1
      rules:
      - match: a
      - match: b
  original:
    apiVersion: stores.example.com/v1
    kind: Store
    metadata:
      name: example
    spec:
      listeners:
      - hostPort: 2
        port: 1
      - hostPort: 3
        port: 1
        protocol: UDP
      replicas: 1
      rules:
      - match: a
        weight: 5
      - match: b
      volume:
        class: a
- converted:
    apiVersion: stores.example.com/v1
    kind: Store
    metadata:
      annotations:
        stores.example.com/conversion-data: '{"version":1,"lost":{"v1alpha1>v1":{"spec.address":{"actual":"a:1","computed":"a:443"},"spec.extra.*":{"a":1},"spec.replicas?":false}}}'
      name: example
    spec:
      extra:
        b: 2
      host: a
      replicas: 0
      volume:
        class: a
  original:
    apiVersion: stores.example.com/v1alpha1
    kind: Store
    metadata:
      name: example
    spec:
      address: a:1
      class: a
      extra:
        a: 1
        b: 2
- converted:
    apiVersion: stores.example.com/v1
    kind: Store
    metadata:
      annotations:
        stores.example.com/conversion-data: '{"version":1,"lost":{"v1alpha1>v1":{"spec.pools[\"a\"]#":"e10808d43975dc40","spec.pools[\"a\"][0].log":true,"spec.pools[\"b.c\"]#":"e10808d43975dc40","spec.pools[\"b.c\"][0].log":false,"spec.rules#":"b0a1a0f719d9a4fa","spec.rules[0].log":true}}}'
      name: example
    spec:
      pools:
        a:
        - {}
        b.c:
        - {}
      replicas: 1
      rules:
      - match: a
      volume:
        class: a
  original:
    apiVersion: stores.example.com/v1alpha1
    kind: Store
    metadata:
      name: example
    spec:
      class: a
      pools:
        a:
        - log: true
        b.c:
        - log: false
      replicas: 1
      rules:
      - log: true
        match: a

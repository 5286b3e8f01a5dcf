- converted:
    apiVersion: tasks.example.com/v1
    kind: Task
    metadata:
      annotations:
        tasks.example.com/conversion-data: '{"version":1,"lost":{"v1alpha1>v1beta1":{"spec.debug":false}},"markerDepth":2}'
        tasks.example.com/conversion-data.4f2a7a835c: ""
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
        tasks.example.com/conversion-data: '{"version":1,"lost":{"v1alpha1>v1beta1":{"spec.debug":false}},"markerDepth":2}'
        tasks.example.com/conversion-data.4f2a7a835c: ""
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
        tasks.example.com/conversion-data: '{"version":1,"lost":{"v1>v1beta1":{"spec.container.env":{"a.io/b":"<é>"},"status.conditions":[{"type":"Ready","status":"True","lastTransitionTime":"2024-02-29T12:00:00Z","reason":"Done","message":""}]}},"markerDepth":4}'
        tasks.example.com/conversion-data.2db6d55538: ""
        tasks.example.com/conversion-data.4dffbebc52: ""
        tasks.example.com/conversion-data.05c7e7e021: ""
        tasks.example.com/conversion-data.7ac7b05c92: ""
        tasks.example.com/conversion-data.7f206c4561: ""
        tasks.example.com/conversion-data.999c1fda35: ""
        tasks.example.com/conversion-data.a8cd1e55e0: ""
        tasks.example.com/conversion-data.cf5c6ca2ba: ""
        tasks.example.com/conversion-data.fa66dc1ada: ""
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
          \\\"c\\\"\"].retries":0,"spec.steps[\"e\"].retries":3}},"markerDepth":4}'
        tasks.example.com/conversion-data.2db6d55538: ""
        tasks.example.com/conversion-data.2fe7a51ffa: ""
        tasks.example.com/conversion-data.4dffbebc52: ""
        tasks.example.com/conversion-data.05c7e7e021: ""
        tasks.example.com/conversion-data.7ac7b05c92: ""
        tasks.example.com/conversion-data.7f206c4561: ""
        tasks.example.com/conversion-data.999c1fda35: ""
        tasks.example.com/conversion-data.a8cd1e55e0: ""
        tasks.example.com/conversion-data.acf43be082: ""
        tasks.example.com/conversion-data.cf5c6ca2ba: ""
        tasks.example.com/conversion-data.fa66dc1ada: ""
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
        stores.example.com/conversion-data: '{"version":1,"lost":{"v1>v1alpha1":{"spec.backup.keep":3,"spec.security?":true,"spec.timeout":{"actual":"1.5s","computed":"1s"}}},"markerDepth":3}'
        stores.example.com/conversion-data.30df8bcdf1: ""
        stores.example.com/conversion-data.3a9f8da3c1: ""
        stores.example.com/conversion-data.94dcb71a77: ""
        stores.example.com/conversion-data.927272c5f5: ""
        stores.example.com/conversion-data.d961cd3257: ""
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
        stores.example.com/conversion-data: '{"version":1,"lost":{"v1>v1alpha1":{"spec.listeners[1,\"TCP\"].hostPort":2,"spec.listeners[1,\"UDP\"].hostPort":3,"spec.rules#":"707a1e158eefc905","spec.rules[0].weight":5}},"markerDepth":4}'
        stores.example.com/conversion-data.6aa07c3f73: ""
        stores.example.com/conversion-data.79962da07b: ""
        stores.example.com/conversion-data.0768604e2c: ""
        stores.example.com/conversion-data.f93a48d4dd: ""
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
        stores.example.com/conversion-data: '{"version":1,"lost":{"v1alpha1>v1":{"spec.address":{"actual":"a:1","computed":"a:443"},"spec.extra.*":{"a":1},"spec.replicas?":false}},"markerDepth":4}'
        stores.example.com/conversion-data.02a0687f63: ""
        stores.example.com/conversion-data.04a90ff8f9: ""
        stores.example.com/conversion-data.406e5ab493: ""
        stores.example.com/conversion-data.79836eaa09: ""
        stores.example.com/conversion-data.7b55f684a3: ""
        stores.example.com/conversion-data.676752a08c: ""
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
        stores.example.com/conversion-data: '{"version":1,"lost":{"v1alpha1>v1":{"spec.pools[\"a\"]#":"e10808d43975dc40","spec.pools[\"a\"][0].log":true,"spec.pools[\"b.c\"]#":"e10808d43975dc40","spec.pools[\"b.c\"][0].log":false,"spec.rules#":"b0a1a0f719d9a4fa","spec.rules[0].log":true}},"markerDepth":5}'
        stores.example.com/conversion-data.042c73c0a7: ""
        stores.example.com/conversion-data.1092c37b6f: ""
        stores.example.com/conversion-data.46678c3a80: ""
        stores.example.com/conversion-data.a87b2bca92: ""
        stores.example.com/conversion-data.e42b78f168: ""
        stores.example.com/conversion-data.ee84e81695: ""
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

kindsmith: v1
group: pipes.example.com
version: v1
kinds:
  Pipe:
    conversion: {service: pipes-system/pipes-webhook}
    subresources: {status: {}}
    selectableFields: [.spec.zone]
    spec:
      properties:
        zone: string
        mode: {type: string, enum: [ro, rw, write]}
        modes: {type: list<string>}
        tls: bool
        waitMillis: int32
        pollSeconds: {type: int64, required: true}
        memoryMi: int64
        cpuMillis: map<int32>
        env: {type: list<EnvVar>, listMapKeys: [name]}
        args: list<Argument>
        mounts: {type: list<Mount>, listMapKeys: [path]}
        host: string
        owner: {type: string, required: true}
        backend: Backend
        limit: int32
        sizes: list<int64>
        route:
          properties:
            gateways: list<string>
    status:
      properties:
        phase: string
types:
  EnvVar:
    properties:
      name: {type: string, required: true}
      value: string
      secret: bool
  Argument:
    properties:
      flag: string
      values: list<string>
  Mount:
    properties:
      path: {type: string, required: true}
      readOnly: bool
      size: quantity
  Backend:
    properties:
      address: string
      weight: int32
---
group: pipes.example.com
version: v2
extends: v1
kinds:
  Pipe:
    storage: true
    moved:
      spec.zone: spec.placement.zone
      spec.mode: {values: {ro: ReadOnly, rw: ReadWrite, write: ReadWrite}}
      spec.modes: {values: {ro: ReadOnly}}
      spec.tls: {to: spec.security, values: {true: TLS, false: None}}
      spec.waitMillis: {to: spec.wait, unit: ms}
      spec.pollSeconds: {to: spec.poll, unit: s}
      spec.memoryMi: {to: spec.memory, unit: Mi}
      spec.cpuMillis: {to: spec.cpu, unit: m}
      spec.env: {key: name, value: value}
      spec.args: {key: flag, value: values}
      spec.mounts: {key: path}
      spec.host: spec.hosts
      spec.owner: spec.owners
      spec.backend: spec.backends
      spec.route.gateways: spec.placement.gateway
    spec:
      properties:
        zone: null
        tls: null
        waitMillis: null
        pollSeconds: null
        memoryMi: null
        cpuMillis: null
        host: null
        owner: null
        backend: null
        route: null
        placement:
          properties:
            zone: string
            gateway: string
        mode: {enum: [ReadOnly, ReadWrite]}
        security: {type: string, enum: [None, TLS, MutualTLS]}
        wait: duration
        poll: {type: duration, required: true}
        memory: quantity
        cpu: map<quantity>
        env: map<string>
        args: map<list<string>>
        mounts: map<Mount>
        hosts: set<string>
        owners: list<string>
        backends: list<Backend>
        limit: int64
        sizes: list<int32>
        retries: {type: int32, default: 3}
types:
  EnvVar: null
  Argument: null
  Mount:
    properties:
      path: null
      size: null
      medium: string
  Backend:
    properties:
      weight: null
      port: int32

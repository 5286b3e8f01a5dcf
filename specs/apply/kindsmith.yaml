# Job has three versions. The Job of the second group has one, with every field: golden/e2e compares the two.
# Vault has the rules that admission must hold for the fields that its first version lacks.
kindsmith: v1
output: {fake: pkg/fake, client: {path: client, only: [clientset]}}
group: many.example.com
version: v1
kinds:
  Job:
    conversion: {service: jobs-system/jobs-webhook}
    waive: [inert-default]
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.replicas}
    spec:
      properties:
        image: string
        size: {type: int32, default: 1}
        timeout: duration
        mode: {type: string, enum: [ro, rw]}
        debug: bool
        steps: {type: list<Step>, listMapKeys: [name]}
        pools: map<Pool>
        rules: list<Rule>
    status:
      properties:
        phase: string
        replicas: int32
  Vault:
    conversion: {service: jobs-system/jobs-webhook}
    subresources: {status: {}}
    spec:
      required: true
      properties:
        lock: {type: string, enum: [Key, Dial], maxLength: 8}
        pin: {type: string, maxLength: 8}
        rules: list<Rule>
    status:
      properties:
        phase: string
types:
  Rule:
    properties:
      match: string
      action: string
  Step:
    properties:
      name: {type: string, required: true}
      cmd: list<string>
  Pool:
    properties:
      nodes: int32
---
group: many.example.com
version: v2
extends: v1
kinds:
  Job:
    storage: true
    moved:
      spec.size: spec.replicas
      spec.mode: {values: {ro: ReadOnly, rw: ReadWrite}}
      spec.steps[*].cmd: spec.steps[*].command
    spec:
      properties:
        size: null
        debug: null
        replicas: {type: int32, default: 1}
        mode: {enum: [ReadOnly, ReadWrite]}
        note: string
        retries: {type: int32, default: 3}
        env: map<string>
        tags: set<string>
    status:
      properties:
        attempts: int32
  Vault:
    storage: true
    waive: [unconverted-value]
    spec:
      validations:
        - {rule: '!has(self.pin) || !has(self.badge)', message: set only one of pin and badge}
      properties:
        lock: {enum: [Key]}
        badge: {type: string, maxLength: 8}
        walls: {type: int32, maximum: 6}
        serial: {type: string, maxLength: 8, immutable: true}
        doors: {type: int32, required: true, default: 1}
        contents: string
    status:
      properties:
        opened: int32
types:
  Rule:
    properties:
      log: bool
  Step:
    properties:
      cmd: null
      command: list<string>
      weight: {type: int32, default: 5}
  Pool:
    properties:
      zone: string
---
group: many.example.com
version: v3
extends: v2
kinds:
  Vault: null
  Job:
    moved:
      spec.image: spec.container.image
      spec.steps: spec.tasks
    spec:
      properties:
        image: null
        steps: null
        container:
          properties:
            image: string
        tasks: {type: list<Step>, listMapKeys: [name]}
        limits:
          properties:
            memory: quantity
            burst: bool
        volumes: {type: list<Volume>, listMapKeys: [name]}
types:
  Step:
    properties:
      wait: duration
  Volume:
    properties:
      name: {type: string, required: true}
      capacity: quantity
      class: string
---
group: one.example.com
version: v1
kinds:
  Job:
    waive: [inert-default]
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    spec:
      properties:
        image: string
        replicas: {type: int32, default: 1}
        timeout: duration
        mode: {type: string, enum: [ReadOnly, ReadWrite]}
        debug: bool
        note: string
        retries: {type: int32, default: 3}
        env: map<string>
        tags: set<string>
        steps: {type: list<Step>, listMapKeys: [name]}
        pools: map<Pool>
        rules: list<Rule>
        limits:
          properties:
            memory: quantity
            burst: bool
        volumes: {type: list<Volume>, listMapKeys: [name]}
    status:
      properties:
        phase: string
        replicas: int32
        attempts: int32
types:
  Rule:
    properties:
      match: string
      action: string
      log: bool
  Step:
    properties:
      name: {type: string, required: true}
      command: list<string>
      weight: {type: int32, default: 5}
      wait: duration
  Pool:
    properties:
      nodes: int32
      zone: string
  Volume:
    properties:
      name: {type: string, required: true}
      capacity: quantity
      class: string

# Job has three versions. The Job of the second group has one, with every field: golden/e2e compares the two.
kindsmith: v1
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
    status:
      properties:
        phase: string
        replicas: int32
types:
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
types:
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

kindsmith: v1
group: tasks.example.com
version: v1alpha1
kinds:
  Task:
    deprecated: true
    conversion: {service: tasks-system/tasks-webhook}
    subresources: {status: {}}
    spec:
      required: true
      properties:
        image: {type: string, required: true}
        size: int32
        debug: bool
        steps: {type: list<Step>, listMapKeys: [name]}
    status:
      properties:
        phase: string
types:
  Step:
    properties:
      name: {type: string, required: true}
      cmd: list<string>
---
group: tasks.example.com
version: v1
extends: v1alpha1
kinds:
  Task:
    storage: true
    moved:
      spec.size: spec.replicas
      spec.image: spec.container.image
      spec.steps[*].cmd: spec.steps[*].command
    joined:
      v1alpha1>v1beta1:
        spec.size: spec.replicas
        spec.steps[*].cmd: spec.steps[*].command
      v1beta1>v1:
        spec.image: spec.container.image
    spec:
      properties:
        image: null
        replicas: int32
        container:
          required: true
          properties:
            image: {type: string, required: true}
            env: map<string>
        size: null
        debug: null
    status:
      properties:
        conditions: conditions
types:
  Step:
    properties:
      cmd: null
      command: list<string>
      retries: int32

# Partial types, each of which can be merged onto the type that it was made from.
kindsmith: v1
waive: [inert-default]
group: partial.example.com
version: v1
kinds:
  Override:
    spec:
      properties:
        pod: {type: corev1.PodTemplateSpec, partial: true, descriptions: false}
        job: {type: Job, partial: true}
        ports: {type: list<corev1.ContainerPort>, listMapKeys: [containerPort, protocol], partial: true, descriptions: false}
        # This type requires nothing, so it needs no copy.
        limits: {type: Limits, partial: true}
types:
  Job:
    embeds: [Limits]
    properties:
      command: {type: list<string>, required: true}
      enabled: {type: bool, required: true}
      size: int64
      steps: Steps
      stages: map<Steps>
      container: {type: corev1.Lifecycle, descriptions: false}
      extra: {preserveUnknownFields: true, properties: {note: string}}
  Limits:
    properties:
      weights: {type: list<float64>, listType: set}
  Steps: {type: list<Step>, listMapKeys: [name, phase]}
  Step:
    properties:
      name: {type: string, required: true}
      phase: {type: string, default: main}
      run: {type: string, required: true}
      env: map<string>

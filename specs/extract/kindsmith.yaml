# What an apply configuration, or the Go type that it is extracted from, could lose on the way back to the server.
kindsmith: v1
waive: [inert-default]
output:
  client: {path: client, only: [applyconfiguration]}
group: extract.example.com
version: v1
kinds:
  # Its Go type holds every value, whoever wrote it.
  Crate:
    preserveUnknownFields: true
    subresources: {status: {}}
    spec:
      properties:
        size: {type: int64, default: 2}
        flag: {type: bool, go: {pointer: false}}
        note: {type: string, nullable: true}
        names: {type: list<string>, nullable: true}
        colors: {type: list<string>, listType: set}
        tags: map<string>
        anything: any
        free: {type: object, preserveUnknownFields: true}
        manifest: {type: object, embeddedResource: true, preserveUnknownFields: true}
        settings: Settings
        whole: {type: Settings, mapType: atomic}
        several: list<Settings>
        extended:
          embeds: [Settings]
          properties:
            level: {type: int32, default: 1}
        slots: {type: list<Slot>, listMapKeys: [name, side]}
        named: Slots
        byName: map<Slot>
        mounts: {type: list<corev1.VolumeMount>, listMapKeys: [mountPath], descriptions: false}
        probe: {type: corev1.Probe, descriptions: false}
        sources: {type: list<corev1.SecretEnvSource>, descriptions: false}
        lamps:
          items:
            properties:
              color: {type: string, nullable: true, default: red}
    status:
      properties:
        count: int32
        settings: Settings
  # Its Go type has one way to write values that have several, such as 4h0m0s for 4h.
  Job:
    spec:
      properties:
        wait: duration
        memory: quantity
        since: time
        seal: bytes
        selector: {type: metav1.LabelSelector, descriptions: false}
        containers: {type: list<corev1.Container>, listMapKeys: [name], descriptions: false}
        tolerations: {type: list<corev1.Toleration>, descriptions: false}
types:
  Settings:
    preserveUnknownFields: true
    properties:
      name: string
  Slots: {type: list<Slot>, listMapKeys: [name]}
  Slot:
    properties:
      name: {type: string, required: true}
      side: {type: string, default: left}
      depth: {type: int32, required: true}
      settings: Settings

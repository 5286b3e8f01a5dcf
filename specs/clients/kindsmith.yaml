# Typed clients: both scopes, status and scale, markers, two groups and versions, and shared and Kubernetes types.
kindsmith: v1
output: {client: client}
go: {package: api/shared/common}
types:
  Owner:
    properties:
      team: {type: string, required: true, description: The team to page.}
---
group: fleet.example.com
version: v1
kinds:
  Ship:
    plural: vessels
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.crew, statusReplicasPath: .status.crew}
    spec:
      embeds: [Registered]
      properties:
        crew: {type: int32, default: 2}
        armed: bool
        tonnage: int64
        wait: duration
        seal: bytes
        flags: list<string>
        tags: map<string>
        owner: common.Owner
        selector: metav1.LabelSelector
        resources: {type: corev1.ResourceRequirements, descriptions: false}
        decks: {type: list<Deck>, listMapKeys: [name]}
        spare: {type: map<Deck>}
        named: Decks
        extra: {preserveUnknownFields: true, properties: {note: string}}
    status:
      properties:
        crew: int32
        conditions: {type: conditions, descriptions: false}
  Test:
    scope: Cluster
    spec: {properties: {passes: bool}}
types:
  Registered: {properties: {port: string}}
  Decks: list<Deck>
  Deck:
    properties:
      name: {type: string, required: true}
      cabins: int32
      level: int32
---
group: fleet.example.com
version: v1beta1
kinds:
  Windows:
    listKind: WindowsCollection
    go: {markers: ["+genclient:onlyVerbs=get,list,watch,create"]}
    spec: {properties: {open: bool}}
---
group: dry-dock.example.com
version: v1
kinds:
  Berth:
    go: {markers: ["+genclient:noVerbs"]}
    status: {properties: {free: bool}}

# Gates, several sets of CRDs, a Helm chart, JSON Schemas and embedded CRDs.
kindsmith: v1
gates:
  Autoscaling: Scales on load.
  Snapshots: Keeps copies of the data.
output:
  crd:
    - {path: config/crd/bases, webhook: {selector: {app: store}, certManager: true}, roles: true}
    - {path: config/experimental, gates: [Autoscaling, Snapshots], annotations: {example.com/channel: experimental}}
    - {path: deploy/crds.yaml, descriptions: false, gates: [Snapshots]}
    - {path: deploy/some, kinds: [Store], fileName: "crd-{plural}.yaml", labels: {app: store}}
    - path: chart/templates/crds
      gates: [Autoscaling]
      webhook: {selector: {app: "{{ .Release.Name }}"}, targetPort: webhook, certManager: true}
      roles: true
      helm:
        if: .Values.crds.enabled
        service: "{{ .Release.Namespace }}/{{ .Release.Name }}-webhook:{{ .Values.port }}"
        caBundle: .Values.caBundle
        labels: toYaml .Values.crds.labels
  kustomization: config/crd
  jsonSchemas: schemas
  embed: true
  docs: docs
group: shipping.example.com
version: v1
kinds:
  Store:
    storage: true
    access: edit
    conversion: {service: system/webhook}
    printerColumns: [{name: Most, jsonPath: .spec.maxReplicas}]
    spec:
      validations:
        - {rule: "!has(self.maxReplicas) || self.maxReplicas >= self.replicas", gate: Autoscaling}
      properties:
        replicas: {type: int32, required: true}
        maxReplicas: {type: int32, gate: Autoscaling}
        mode:
          type: string
          enum: [Fixed]
          with: {Autoscaling: {enum: [Fixed, Auto]}}
        banner:
          type: string
          description: A template such as {{ .name }}. A missing name shows as <no value>.
        greeting: {type: string, default: "{{{ hello }}}"}
  Snapshot:
    gate: Snapshots
    spec:
      properties:
        store: {type: string, required: true}
---
group: shipping.example.com
version: v2alpha1
gate: Autoscaling
extends: v1
kinds:
  Snapshot: null
  Store:
    spec:
      properties:
        targetLoad: int32

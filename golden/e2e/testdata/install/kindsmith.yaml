# One API in each form that it can be installed in.
kindsmith: v1
output:
  kustomization: config/crd
  crd:
    - {path: config/crd/bases, roles: true, webhook: &webhook {selector: {app: shop}, certManager: true}}
    - {path: all.yaml, roles: true, webhook: *webhook, style: yq}
    - {path: plainchart/crds, roles: true, webhook: *webhook, header: "{{ fail }}"}
    - path: chart/templates/api.yaml
      roles: true
      webhook: *webhook
      header: "{{ fail }}"
      labels: {tier: "{{ .Values.tier | quote }}"}
      helm: {service: "{{ .Release.Namespace }}/{{ .Release.Name }}-webhook", caBundle: .Values.caBundle}
group: shop.example.com
version: v1
kinds:
  Box:
    storage: true
    access: edit
    annotations: {example.com/note: "{{ .Release.Name }} costs $$5, $(HOME) and <no value>"}
    conversion: {service: system/webhook}
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.count, statusReplicasPath: .status.count}
    spec: {properties: {count: int32}}
    status: {properties: {count: int32}}
  Shelf: {access: admin, plural: shelves}
  Coin: {access: view}
  Till: {}
---
group: shop.example.com
version: v2
extends: v1
kinds:
  Box: {spec: {properties: {colour: string}}}
  Shelf: null
  Coin: null
  Till: null

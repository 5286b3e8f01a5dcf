apiVersion: results.example.com/v1
kind: Cache
metadata:
  name: reporting
  namespace: team
  labels: {app.kubernetes.io/name: cache}
  annotations: {note: text}
  finalizers: [example.com/clean-up]
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "1", controller: true}]
spec:
  replicas: 2
  minReplicas: 2
  shards: [{name: a}, {name: b, size: 2}]
  template: {apiVersion: v1, kind: Pod, metadata: {name: pod, labels: {a: b}}, spec: {}}
status:
  replicas: 2
  selector: a=b
  phase: Up
  conditions: [{type: Ready, status: "True", reason: Up, message: "", lastTransitionTime: "2025-01-01T00:00:00Z"}]
---
apiVersion: results.example.com/v1
kind: CacheClass
metadata: {name: fast, namespace: ignored}
driver: memory
status: {ready: true}

apiVersion: unknown.example.com/v1
kind: Plugin
metadata: {name: unknown}
extra: {big: 9007199254740993}
Spec: another case
spec:
  settings: {name: a, Name: b, other: [1, {c: null}]}
  extended: {name: a, level: 0, Level: high, more: true}
  list: [{}, {x: y}]
  resource: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {b: c}}, data: {d: e}}
  manifest: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {b: c}}, data: {d: e}}
  port: 5000000000
  ports: [0, "", "80", -5000000000]
  open: {a: 1}
  nothing: {}

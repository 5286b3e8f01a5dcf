apiVersion: zero.example.com/v1
kind: Switch
metadata: {name: zeros}
spec: {name: "", enabled: false, count: 0, label: "", hosts: [], weights: {}}
status: {ready: false}
---
apiVersion: zero.example.com/v1
kind: Switch
metadata: {name: required-only}
spec: {name: a}

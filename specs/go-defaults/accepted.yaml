apiVersion: defaults.example.com/v1
kind: Server
metadata: {name: empty}
---
apiVersion: defaults.example.com/v1
kind: Server
metadata: {name: inside}
spec:
  optional: {name: a, tls: {}}
  byName: {a: {name: a}}
  nested: [{a: [{name: a, tls: {}}]}]
  ports: [{containerPort: 80}]
  route: {next: {next: {next: {}}}, routes: [{routes: [{}]}]}

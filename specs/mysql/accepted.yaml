apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: smallest}
spec: {replicas: 1}
---
# Each zero value here has a default, or a nil, that it must not turn into.
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: zeros}
spec:
  replicas: 1
  tls: false
  config: {maxConnections: 0, variables: {}}
  users:
    - {name: guest, grants: []}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: shop, labels: {team: sales}}
spec:
  replicas: 3
  version: "8.0"
  storage: 20Gi
  config:
    variables: {sql_mode: STRICT_ALL_TABLES}
  users:
    - {name: shop, grants: [select, insert, update]}
    - {name: reports, grants: [select]}
  backup: {every: 6h0m0s}

apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: no-spec, annotations: {expect: 'spec: Required value'}}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: text-for-number, annotations: {expect: 'must be of type integer'}}
spec: {replicas: two}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: no-servers, annotations: {expect: 'greater than or equal to 1'}}
spec: {replicas: 0}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: unknown-release, annotations: {expect: 'Unsupported value'}}
spec: {replicas: 1, version: "5.7"}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: bad-quantity, annotations: {expect: 'spec.storage'}}
spec: {replicas: 1, storage: 20 gigs}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: days, annotations: {expect: 'spec.backup.every'}}
spec: {replicas: 1, backup: {every: 2d}}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: bad-user, annotations: {expect: 'should match'}}
spec: {replicas: 1, users: [{name: Root}]}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: user-twice, annotations: {expect: 'spec.users[1]: Duplicate value'}}
spec: {replicas: 1, users: [{name: a}, {name: a}]}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: grant-twice, annotations: {expect: 'grants[1]: Duplicate value'}}
spec: {replicas: 1, users: [{name: a, grants: [select, select]}]}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: no-storage, annotations: {expect: 'replicas need storage'}}
spec: {replicas: 2}
---
apiVersion: database.example.com/v1
kind: MySQL
metadata: {name: misspelt, annotations: {expect: 'unknown field "spec.tsl"'}}
spec: {replicas: 1, tsl: true}

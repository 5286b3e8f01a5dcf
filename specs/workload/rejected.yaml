apiVersion: apps.example.com/v1
kind: Widget
metadata: {name: no-source, annotations: {expect: 'exactly one of'}}
spec: {source: {}}
---
apiVersion: apps.example.com/v1
kind: Widget
metadata: {name: two-sources, annotations: {expect: 'exactly one of'}}
spec: {source: {git: a, secret-ref: {name: b}}}
---
apiVersion: apps.example.com/v1
kind: Widget
metadata: {name: bad-container, annotations: {expect: 'containers[0].name: Required value'}}
spec: {template: {spec: {containers: [{image: a}]}}}
---
apiVersion: apps.example.com/v1
kind: Widget
metadata: {name: wide-port, annotations: {expect: 'spec.port'}}
spec: {port: 5000000000}
---
apiVersion: apps.example.com/v1
kind: Widget
metadata: {name: a-name-that-is-longer-than-forty-characters, annotations: {expect: 'metadata.name'}}
spec: {}

apiVersion: apps.example.com/v1
kind: Widget
metadata: {name: empty}
spec: {}
---
apiVersion: apps.example.com/v1
kind: Widget
metadata: {name: full}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: web, image: example.com/web, resources: {limits: {cpu: 500m}}}
  source: {secret-ref: {name: files}}
  disk: {size: 1Gi}
  port: http
  values: [1, {nested: null}, 9007199254740993]
  route:
    routes:
      - routes:
          - routes: [{receiver: past-max-depth}]
---
apiVersion: apps.example.com/v1
kind: WidgetClass
metadata: {name: fast}
driver: ""
parameters: {}

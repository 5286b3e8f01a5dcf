# Kubernetes' own types, a union, fields that cannot change, a recursive type, and a kind without spec.
kindsmith: v1
group: apps.example.com
version: v1

kinds:
  Widget:
    description: Widget runs pods from a template.
    subresources: {status: {}}
    properties:
      metadata:
        properties:
          name: {type: string, maxLength: 40}
    spec:
      required: true
      properties:
        template: {type: corev1.PodTemplateSpec, descriptions: false}
        selector: metav1.LabelSelector
        source: Source
        region: {type: string, maxLength: 63, immutable: true}
        disk:
          properties:
            size: {type: quantity, immutable: true}
            class: string
        timeout: {type: duration, default: 1m0s}
        port: intOrString
        values: any
        route: Route
    status:
      properties:
        startedAt: time
        conditions: conditions

  WidgetClass:
    description: WidgetClass names a driver for widgets in all namespaces.
    scope: Cluster
    properties:
      driver: {type: string, required: true}
      parameters: map<string>

types:
  Source:
    description: Source is where a widget's files come from.
    exactlyOneOf: [git, secret-ref]
    properties:
      git: string
      secret-ref: corev1.LocalObjectReference
  Route:
    description: Route sends alerts to a receiver, unless a route below it takes them.
    maxDepth: 2
    belowMaxDepth: preserve
    properties:
      receiver: string
      routes: list<Route>

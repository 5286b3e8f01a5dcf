# Versions that extend each other, with and without a webhook, and one with kinds of its own.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: tasks.jobs.example.com}
spec:
  group: jobs.example.com
  scope: Namespaced
  names: {kind: Task, plural: tasks, shortNames: [tk]}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: {service: {namespace: jobs, name: webhook, path: /convert, port: 443}}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [image]
            properties:
              image: {type: object, description: What to run., properties: {name: {type: string}}}
              size: {type: string, description: How large.}
              pullSecretRef: &secret {type: object, required: [name], properties: {name: {type: string}, key: {type: string}}}
              pushSecretRef: *secret
              a: &text {type: string, description: "One.\nTwo.\nThree."}
              b: *text
              c: *text
              max_age: {type: integer}
              maxAge: {type: integer}
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: Use v1.
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              image: {type: string, description: What to run., maxLength: 100}
              size: {type: integer, minimum: 1}
              debug: {type: boolean}
              pullSecretRef: *secret
              pushSecretRef: *secret
              a: *text
              b: *text
              c: *text
              max_age: {type: integer}
              maxAge: {type: integer}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.jobs.example.com}
spec:
  group: jobs.example.com
  scope: Namespaced
  names: {kind: Queue, plural: queues}
  versions:
  - {name: v1beta1, served: false, storage: false, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {a: {type: string}}}}}}}
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {b: {type: string}}}}}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: hooks.jobs.example.com}
spec:
  group: jobs.example.com
  scope: Namespaced
  names: {kind: Hook, plural: hooks}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1, v1beta1]
      clientConfig: {url: "https://hooks.example.com/convert"}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              token: {type: object, required: [name], properties: {key: {type: string}, name: {type: string}}}
---
apiVersion: jobs.example.com/v1beta1
kind: Task
metadata: {name: old}
spec: {image: a, size: 1, debug: false, max_age: 1, maxAge: 2}
---
apiVersion: jobs.example.com/v1
kind: Task
metadata: {name: new}
spec: {image: {}, size: large, pullSecretRef: {name: a}}
---
apiVersion: jobs.example.com/v1alpha1
kind: Hook
metadata: {name: hook}
spec: {token: {name: a, key: ""}}

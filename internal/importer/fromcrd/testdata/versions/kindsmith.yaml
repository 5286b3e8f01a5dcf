kindsmith: v1
waive: {conversion-none: The imported CRDs were like this.}
group: jobs.example.com
version: v1alpha1

kinds:
  Hook:
    conversion:
      strategy: Webhook
      webhook: {clientConfig: {url: "https://hooks.example.com/convert"}, conversionReviewVersions: [v1, v1beta1]}
    go: {conversion: false}
    spec:
      properties:
        token: v1.SecretRef
---
group: jobs.example.com
version: v1beta1
extends: v1

kinds:
  Queue:
    conversion: {strategy: None}
    served: false
    spec:
      properties:
        a: string
        b: null

  Task:
    shortNames: [tk]
    conversion: {service: jobs/webhook}
    deprecated: true
    deprecationWarning: Use v1.
    subresources: null
    spec:
      properties:
        image: {type: string, required: null, maxLength: 100}
        size: {type: integer, description: null, minimum: 1}
        debug: bool
---
group: jobs.example.com
version: v1

kinds:
  Queue:
    storage: true
    spec:
      properties:
        b: string

  Task:
    storage: true
    subresources: {status: {}}
    go: {conversion: false}
    spec:
      properties:
        image:
          required: true
          description: What to run.
          properties:
            name: string
        size: {type: string, description: How large.}
        pullSecretRef: SecretRef
        pushSecretRef: SecretRef
        a:
          type: string
          description: |-
            One.
            Two.
            Three.
        b:
          type: string
          description: |-
            One.
            Two.
            Three.
        c:
          type: string
          description: |-
            One.
            Two.
            Three.
        max_age: integer
        maxAge: {type: integer, go: {name: MaxAgeField}}

types:
  SecretRef:
    properties:
      key: string
      name: {type: string, required: true}

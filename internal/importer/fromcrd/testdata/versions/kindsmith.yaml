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

kinds:
  Queue:
    conversion: {strategy: None}
    served: false
    spec:
      properties:
        a: string

  Task:
    shortNames: [tk]
    conversion: {service: jobs/webhook}
    deprecated: true
    deprecationWarning: Use v1.
    go: {conversion: false}
    spec:
      properties:
        image: {type: string, description: What to run., maxLength: 100}
        size: {type: integer, minimum: 1}
        debug: bool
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
---
group: jobs.example.com
version: v1
extends: v1beta1

kinds:
  Queue:
    storage: true
    spec:
      properties:
        b: string
        a: null

  Task:
    storage: true
    subresources: {status: {}}
    spec:
      properties:
        image:
          type: object
          required: true
          properties:
            name: string
        size: {type: string, description: How large.}
        debug: null

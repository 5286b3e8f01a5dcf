kindsmith: v1
group: example.com
version: v1
kinds:
  Host:
    conversion:
      webhook:
        conversionReviewVersions: [v1]
        clientConfig: {caBundle: Cg==, service: {namespace: system, name: webhook}}

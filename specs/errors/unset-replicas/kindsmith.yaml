kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    subresources: {scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
    spec:
      properties: {replicas: int32}
    status:
      properties: {replicas: int32}

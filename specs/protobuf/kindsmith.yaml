# Every way in which protobuf holds a value. The version v2 shares the field numbers of the one that it extends.
kindsmith: v1
output: {protobuf: true}
imports:
  hand: github.com/kindsmith/kindsmith/golden/cases/protobuf/handwritten
  common: github.com/kindsmith/kindsmith/golden/cases/protobuf/api/common
group: wire.example.com
version: v1
kinds:
  Sample:
    storage: true
    preserveUnknownFields: true
    properties:
      size: int32
    spec:
      embeds: [Common, corev1.LocalObjectReference]
      properties:
        size: {type: quantity, description: A field may have the name of a method.}
        enabled: bool
        count: {type: int64, required: true}
        port: {type: int32, minimum: 0, maximum: 65535, go: {type: uint16}}
        ratio: float64
        blob: bytes
        a.io/b: string
        policy: {type: string, enum: [Keep, Drop]}
        since: time
        timeout: duration
        target: intOrString
        anything: any
        hosts: list<string>
        matrix: list<list<int32>>
        gaps: {type: list<Node>, items: {nullable: true}}
        limits: {type: map<int32>, additionalProperties: {nullable: true}}
        routes: map<list<Node>>
        root: Node
        tree: Tree
        settings: Settings
        retry: common.Retry
        endpoint: hand.Endpoint
        resources: corev1.ResourceList
        nodes: {type: corev1.NodeSelector, descriptions: false}
        probe: {type: corev1.TCPSocketAction, partial: true, descriptions: false}
        claim: {type: corev1.PersistentVolumeClaim, descriptions: false}
types:
  Common:
    properties:
      tags: set<string>
  Node:
    maxDepth: 2
    properties:
      value: string
      next: Node
  Tree: {type: map<Tree>, maxDepth: 2}
  Settings:
    preserveUnknownFields: true
    properties:
      level: int32
---
group: wire.example.com
version: v2
extends: v1
kinds:
  Sample: {storage: false}
---
go: {package: api/common}
types:
  Retry:
    properties:
      attempts: int32
---
# Copies of corev1.Service and discoveryv1.EndpointSlice, to compare our speed with that of their code.
group: copies.example.com
version: v1
go: {pointer: false}
kinds:
  Service:
    spec:
      properties:
        ports:
          items:
            properties:
              name: string
              protocol: string
              appProtocol: {type: string, go: {pointer: true}}
              port: {type: int32, required: true}
              targetPort: intstr.IntOrString
              nodePort: int32
        selector: map<string>
        clusterIP: string
        clusterIPs: list<string>
        type: string
        externalIPs: list<string>
        sessionAffinity: string
        loadBalancerIP: string
        loadBalancerSourceRanges: list<string>
        externalName: string
        externalTrafficPolicy: string
        healthCheckNodePort: int32
        publishNotReadyAddresses: bool
        sessionAffinityConfig:
          go: {pointer: true}
          properties:
            clientIP:
              go: {pointer: true}
              properties:
                timeoutSeconds: {type: int32, go: {pointer: true}}
        ipFamilies: list<string>
        ipFamilyPolicy: {type: string, go: {pointer: true}}
        allocateLoadBalancerNodePorts: {type: bool, go: {pointer: true}}
        loadBalancerClass: {type: string, go: {pointer: true}}
        internalTrafficPolicy: {type: string, go: {pointer: true}}
        trafficDistribution: {type: string, go: {pointer: true}}
    status:
      properties:
        loadBalancer:
          properties:
            ingress:
              items:
                properties:
                  ip: string
                  hostname: string
                  ipMode: {type: string, go: {pointer: true}}
        conditions: {type: conditions, descriptions: false}
  EndpointSlice:
    properties:
      addressType: {type: string, required: true}
      endpoints:
        items:
          properties:
            addresses: {type: list<string>, required: true}
            conditions:
              properties:
                ready: {type: bool, go: {pointer: true}}
                serving: {type: bool, go: {pointer: true}}
                terminating: {type: bool, go: {pointer: true}}
            hostname: {type: string, go: {pointer: true}}
            targetRef:
              go: {pointer: true}
              properties:
                kind: string
                namespace: string
                name: string
                uid: string
                apiVersion: string
                resourceVersion: string
                fieldPath: string
            deprecatedTopology: map<string>
            nodeName: {type: string, go: {pointer: true}}
            zone: {type: string, go: {pointer: true}}
      ports:
        items:
          properties:
            name: {type: string, go: {pointer: true}}
            protocol: {type: string, go: {pointer: true}}
            port: {type: int32, go: {pointer: true}}
            appProtocol: {type: string, go: {pointer: true}}

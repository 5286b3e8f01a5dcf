apiVersion: queues.example.com/v1
kind: Queue
metadata: {name: orders}
spec:
  capacity: 0
  workers: 2
  tier: Fast
  priority: 3
  region: north
  retention: 4h0m0s
  durable: false
  routes: [{name: audit, queue: log}]
  settings: {batch: [1, 2]}
---
apiVersion: queues.example.com/v1
kind: QueueClass
metadata: {name: local}
broker: memory

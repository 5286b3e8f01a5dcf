apiVersion: load-gen.example.com/v1
kind: Test
metadata: {name: names}
getName: a
name: b
spec: {"-": c, 3d: false, -Xmx: d, a.io/b: e, type: f, deepCopy: [g], größe: 1, tlsConfig: h, tls.config: i, operator: "", step: -1, ratio: 0.5}
---
apiVersion: load-gen.example.com/v1
kind: postgresql
metadata: {name: lower}
spec: {size: 0}

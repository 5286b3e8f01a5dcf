{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: int32, annotations: {expect: count}}, spec: {count: 2147483648}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: lower-case, annotations: {expect: spec.at}}, spec: {at: "2024-01-02t03:04:05z"}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: offset, annotations: {expect: spec.at}}, spec: {at: "2024-01-02T03:04:05+25:00"}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: no-fraction, annotations: {expect: precise}}, spec: {precise: "2024-01-02T03:04:05Z"}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: days, annotations: {expect: wait}}, spec: {wait: 2d}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: exponent, annotations: {expect: cpu}}, spec: {resources: {cpu: "1e2.5"}}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: huge, annotations: {expect: size}}, spec: {size: 1000E}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: port, annotations: {expect: port}}, spec: {action: {port: 5000000000}}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: negative, annotations: {expect: port}}, spec: {counters: {port: -1}}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: quoted, annotations: {expect: total}}, spec: {counters: {total: many}}}
---
{apiVersion: target.example.com/v1, kind: Guarded, metadata: {name: deep, annotations: {expect: children}}, spec: {tree: {children: [{children: [{weight: heavy}]}]}}}

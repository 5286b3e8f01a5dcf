{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: missing, annotations: {expect: "git must be set"}}, spec: {source: {type: Git}}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: extra, annotations: {expect: "image must be set"}}, spec: {source: {type: None, image: a}}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: untyped, annotations: {expect: "spec.source"}}, spec: {source: {type: Inline}}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: short, annotations: {expect: "at least 30s"}}, spec: {source: {type: None}, interval: 29999ms}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: long, annotations: {expect: "at most 24h"}}, spec: {source: {type: None}, interval: 24h1ns}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: integer, annotations: {expect: "at least 64Mi"}}, spec: {source: {type: None}, memory: 67108863}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: exclusive, annotations: {expect: "below 1Ti"}}, spec: {source: {type: None}, memory: 1024Gi}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: key, annotations: {expect: "name: Required"}}, spec: {source: {type: None}, job: {steps: [{run: a}]}}}

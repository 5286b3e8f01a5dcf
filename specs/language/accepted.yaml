{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: git}, spec: {source: {type: Git, git: a}}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: artifact}, spec: {source: {type: Artifact, image: a}}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: inline}, spec: {source: {type: Inline, values: {a: 1}}}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: edges}, spec: {source: {type: None}, interval: 24h0m0s, memory: 64Mi}}
---
{apiVersion: language.example.com/v1, kind: Mirror, metadata: {name: partial}, spec: {source: {type: None}, job: {steps: [{name: a}]}, probe: {httpGet: {}}}}

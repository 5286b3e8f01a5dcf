kindsmith: v1
kubernetes: 1.20
group: example.com
version: v1
kinds:
  Host: {}

kindsmith: v1
group: a.example.com
version: v1
kinds:
  Widget:
    printerColumns:
      - {name: Tier, jsonPath: .metadata.labels.acme.io/tier}
      - {name: Team, jsonPath: '.metadata.labels.acme\.io/team'}

namePrefix: new-
nameSuffix: "-2"
namespace: canary
resources: [../team]

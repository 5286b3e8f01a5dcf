namePrefix: shop-
namespace: team
resources: [../crd]

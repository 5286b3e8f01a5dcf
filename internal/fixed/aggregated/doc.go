// Package aggregated is an API server for a set of kinds, which a cluster reaches through an APIService. Use it through
// the generated package above this one.
//
// It serves a kind as Kubernetes serves a custom resource, with the same strategies, storage, tables and OpenAPI. So it
// holds an object as an Unstructured in the version of the request. A Go type would not do: it cannot tell a required
// field that is missing from one that is zero. Go types come in only for protobuf, and where a user's storage
// returns them.
//
// options.go has the command, and install.go adds the kinds to a generic server. resource.go has the parts of one kind
// in one version, and etcd.go stores it. convert.go and serializer.go stand in for a scheme and its codecs.
// admission.go protects the fields that a version lacks, and openapi.go publishes the schemas.
package aggregated

// Package writepath does to a custom resource what the API server does when the resource is written, without a server.
// It calls the server's own pruning, defaulting and validators, in the server's order.
//
// It has three levels:
//
//   - [Kinds] holds embedded CRDs, and validates typed and unstructured objects of their kinds.
//   - [Version.Create], [Version.Update] and [Version.UpdateStatus] are whole writes, from the request to the object
//     that is stored. They do not change their arguments.
//   - The other methods of [Version] are the steps of a write, under the names that they have in a REST strategy.
//     They work in place.
//
// A version's schema and rules are compiled when the version is first used. Everything is safe for concurrent use.
//
// The server's own strategy is not linked, because it would bring the storage layer and etcd's client with it.
package writepath

// Package fakeserver is an API server for the custom resources of one API, inside a test's process.
//
// Requests go to Kubernetes' own handler for custom resources, with its strategies and its field manager. Only what
// surrounds that handler is replaced: the objects are kept in memory instead of etcd, and both clients and the
// conversion webhook are reached by a function call instead of a socket.
//
// Compiling a CRD is the slow part, so all the servers of an [API] share one handler. A request carries its [Server]'s
// objects in its context.
package fakeserver

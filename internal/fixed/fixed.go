// Package fixed holds the Go that is the same for every spec. Each directory here is an ordinary package, which
// kindsmith itself can import, and which it copies into the modules that need it. So generated code never imports
// kindsmith, and no template can keep a fix from a user.
//
// These packages import nothing else of kindsmith, and build with the oldest Go and Kubernetes libraries that
// generated code supports.
package fixed

import "embed"

// ImportPath is what the import path of each package here starts with.
const ImportPath = "github.com/kindsmith/kindsmith/internal/fixed/"

// The names of the packages. Each is copied with the packages below it.
const (
	// Aggregated is an aggregated API server.
	Aggregated = "aggregated"
	// Apply has what all apply configurations share.
	Apply = "apply"
	// Converter converts objects between versions.
	Converter = "converter"
	// FakeClient is controller-runtime's fake client, with the kinds of an API served by FakeServer.
	FakeClient = "fakeclient"
	// FakeServer runs the API server's handler for custom resources in a test's process.
	FakeServer = "fakeserver"
	// Merge merges partial values into whole ones.
	Merge = "merge"
	// Protobuf reads and writes the wire format of protobuf.
	Protobuf = "protobuf"
	// Tracker keeps the objects of a fake clientset.
	Tracker = "tracker"
	// WritePath prunes, defaults and validates an object as the API server does.
	WritePath = "writepath"
)

// Source has the files of the packages.
//
//go:embed aggregated apply converter fakeclient fakeserver merge protobuf tracker writepath
var Source embed.FS

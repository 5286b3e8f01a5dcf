package model

import "github.com/kindsmith/kindsmith/internal/diag"

// APIServer is `output.apiserver`. Its Dir is empty if the spec asks for no server.
type APIServer struct {
	Location
	Pos diag.Pos
	// Manifests is the file with the objects that register the server with a cluster.
	Manifests string
	// Namespace and Service name the server's Service, and also its ServiceAccount and its Certificate.
	Namespace, Service string
}

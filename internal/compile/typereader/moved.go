package typereader

import "github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"

// Marker has moved to package kubebuilder.
type Marker = kubebuilder.Marker

// These have moved to package kubebuilder.
const (
	RemainderMarker     = kubebuilder.RemainderMarker
	RemainderSchemaless = kubebuilder.RemainderSchemaless
)

// These have moved to package kubebuilder.
var (
	ParseMarkers = kubebuilder.ParseMarkers
	Description  = kubebuilder.Description
	AliasOf      = kubebuilder.AliasOf
)

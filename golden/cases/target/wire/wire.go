// Package wire has Go types that hold less than their JSON types do.
package wire

// Counters is used by the spec of this case.
type Counters struct {
	Port *uint16 `json:"port,omitempty"`
	// +kubebuilder:validation:Type=string
	Total *int64 `json:"total,omitempty,string"`
}

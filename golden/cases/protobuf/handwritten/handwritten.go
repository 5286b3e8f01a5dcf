// Package handwritten has a type without protobuf code.
package handwritten

// Endpoint is encoded as JSON.
type Endpoint struct {
	Host  string  `json:"host"`
	Ports []int32 `json:"ports,omitzero"`
}

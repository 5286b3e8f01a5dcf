// Package handwritten has types that the spec names and kindsmith does not write.
package handwritten

import (
	"encoding/json"
	"slices"
)

// Endpoint has no DeepCopyInto, so generated code copies it field by field.
type Endpoint struct {
	// +kubebuilder:validation:MinLength=1
	Host string `json:"host"`
	// +kubebuilder:default=443
	Port    *int32              `json:"port,omitempty"`
	Headers map[string][]string `json:"headers,omitzero"`
}

// Rule contains itself.
type Rule struct {
	Name  *string `json:"name,omitempty"`
	Rules []Rule  `json:"rules,omitzero"`
}

// Secret has a JSON form of its own, and hidden memory.
// +kubebuilder:validation:Type=string
type Secret struct{ text []byte }

// MarshalJSON writes the secret as a string.
func (s Secret) MarshalJSON() ([]byte, error) { return json.Marshal(string(s.text)) }

// UnmarshalJSON reads a string.
func (s *Secret) UnmarshalJSON(data []byte) error {
	var text string
	err := json.Unmarshal(data, &text)
	s.text = []byte(text)
	return err
}

// DeepCopyInto copies the secret into out.
func (s *Secret) DeepCopyInto(out *Secret) { out.text = slices.Clone(s.text) }

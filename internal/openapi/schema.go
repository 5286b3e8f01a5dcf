// Package openapi is a CRD in typed form. It takes the decoded JSON of a CRD or a schema, and gives Go types to read,
// walk, compare and write back. The API server's validation of them is in package server.
package openapi

import (
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// The keywords that Kubernetes adds to OpenAPI.
const (
	Validations      = "x-kubernetes-validations"
	ListType         = "x-kubernetes-list-type"
	ListMapKeys      = "x-kubernetes-list-map-keys"
	MapType          = "x-kubernetes-map-type"
	PreserveUnknown  = "x-kubernetes-preserve-unknown-fields"
	EmbeddedResource = "x-kubernetes-embedded-resource"
	IntOrString      = "x-kubernetes-int-or-string"
)

// Rule is a CEL validation rule.
type Rule = apiextensionsv1.ValidationRule

// Schema is one node of a CRD's schema. Unlike apiextensions' JSONSchemaProps, it keeps 64-bit bounds exact, holds
// values decoded, and can share subtrees. Because subtrees are shared, change only a copy: see Clone and Transform.
type Schema struct {
	Type, Format       string
	Title, Description string
	ExternalDocs       *apiextensionsv1.ExternalDocumentation
	Nullable           bool

	// Default, Example and the items of Enum are JSON values.
	Default, Example any
	Enum             []any

	Minimum, Maximum, MultipleOf       *Number
	ExclusiveMinimum, ExclusiveMaximum bool

	MinLength, MaxLength *int64
	Pattern              string

	Items              *Schema
	MinItems, MaxItems *int64
	UniqueItems        bool
	ListType           string
	ListMapKeys        []string

	Properties map[string]*Schema
	Required   []string
	// AdditionalProperties is the schema of a map's values. AllowsAdditional is the same keyword as a boolean.
	AdditionalProperties         *Schema
	AllowsAdditional             *bool
	MinProperties, MaxProperties *int64
	MapType                      string

	PreserveUnknown, EmbeddedResource, IntOrString bool

	AllOf, AnyOf, OneOf []*Schema
	Not                 *Schema
	Rules               []Rule
}

// Clone returns a shallow copy: its fields can be replaced, and what they point to is still shared.
func (s *Schema) Clone() *Schema { return new(*s) }

// Property returns the schema at a path of property names, or nil. s may be nil.
func (s *Schema) Property(names ...string) *Schema {
	for _, name := range names {
		if s == nil {
			return nil
		}
		s = s.Properties[name]
	}
	return s
}

// PropertyNames lists the names of the properties, sorted. s may be nil.
func (s *Schema) PropertyNames() []string {
	if s == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(s.Properties))
}

// Element returns the schema of a list's items or a map's values, or nil. s may be nil.
func (s *Schema) Element() *Schema {
	switch {
	case s == nil:
		return nil
	case s.Items != nil:
		return s.Items
	}
	return s.AdditionalProperties
}

// At returns the schema at a path, or nil. s may be nil.
func (s *Schema) At(path Path) *Schema {
	for _, step := range path {
		if step == Each {
			s = s.Element()
		} else {
			s = s.Property(step)
		}
	}
	return s
}

// Requires reports whether a property is required.
func (s *Schema) Requires(name string) bool { return slices.Contains(s.Required, name) }

// SetProperty adds or replaces a property. It changes the map that s has, which a Clone shares.
func (s *Schema) SetProperty(name string, property *Schema) {
	if s.Properties == nil {
		s.Properties = map[string]*Schema{}
	}
	s.Properties[name] = property
}

package model

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Shape is the structure of a schema.
type Shape uint8

// The shapes.
const (
	// Leaf has no children: a scalar, or free-form JSON.
	Leaf Shape = iota
	// Ref is a use of Base. Its own keywords replace those of Base.
	Ref
	List
	Map
	Struct
)

// Schema describes a value: on the wire by its shape and keywords, and in Go by the same shape or by As.
// Every struct and enum is the schema of a Type, also one that is written inline, and is used through a Ref.
type Schema struct {
	// Pos is the position of the key that holds the schema. It is zero in a package that is not the spec's.
	Pos   diag.Pos
	Shape Shape

	// Base is what a Ref refers to: the schema of Type, or the elements of a named collection (Type is then nil).
	Base *Schema
	Type *Type
	// Elem describes the elements of a List or Map. On a Ref it refines those of Base.
	Elem   *Schema
	Fields []*Field

	// Keywords are the OpenAPI keywords that stand on this node, by the names that CRDs use, apart from those with
	// a field of their own here. A nil value removes the keyword of Base.
	Keywords map[string]Located[any]
	// Rules are the written CEL rules, and then those that lowering made from shorthands.
	Rules []Rule
	// Required is the `required` list. A Field also knows whether it is required.
	Required []Located[string]
	// Shorthand is the built-in type that the node was written with, if any.
	Shorthand string
	MaxDepth  int
	// BelowMaxDepth is "refuse", "preserve" or empty.
	BelowMaxDepth string
	// Guard has the keywords that keep out what Go cannot decode.
	Guard *openapi.Schema
	// UnfitDefault is set if the node's default is not of its type. The server lets that pass in some places.
	UnfitDefault bool
	// Descriptions, Guards and Immutable are nil where the node leaves them to Base.
	Descriptions, Guards, Immutable *bool
	Unions                          []Union
	// Bounds limit a duration or a quantity. Those of Base hold too.
	Bounds []Bound
	// Known has the conditions that a list of them is known to hold.
	Known []KnownCondition
	// Deprecated says what to use instead. It is also the end of the description.
	Deprecated string
	// With names the gates that patch the node.
	With []string

	// Basic is the Go type of a Leaf, unless As is set.
	Basic string
	// As is the Go type, where it does not follow from the shape.
	As *Schema
	// Key is the Go type of a Map's keys, if not string.
	Key *Schema
	// Pointer is set where Go holds the value, as a field or an element, by pointer.
	Pointer bool

	// Broken is set where an error has been reported. Later checks skip the schema, so as not to report it again.
	Broken bool

	unlowered *unlowered
}

// Rule is a CEL validation rule.
type Rule struct {
	apiextensionsv1.ValidationRule
	Pos diag.Pos
	// Origin is the shorthand that the rule was made from, or empty.
	Origin string
	// Gate is the gate that the rule needs, or empty.
	Gate string
}

// Field is a field of a struct.
type Field struct {
	// Name is the property's name. It is empty for an embedded struct, whose properties are inlined.
	Name, GoName string
	Pos          diag.Pos
	Schema       *Schema
	Required     bool
	// Embedded is set where the Go field has no name of its own.
	Embedded bool
	// JSONOptions follow the name in the JSON tag. Tags are the other struct tags.
	JSONOptions, Tags []string
	Markers           []string
	// Comment is for the Go source only.
	Comment string
	// Gate is the gate that the field needs, or empty.
	Gate string
}

// Inline reports whether the field is a struct whose properties count as its parent's.
func (f *Field) Inline() bool { return f.Name == "" && f.Embedded }

// MayBeAbsent reports whether a stored object can lack a value for the field.
func (f *Field) MayBeAbsent() bool {
	return !f.Required && f.Schema.Value("default") == nil || f.Schema.Flag("nullable")
}

// OmitsZero reports whether a zero value is left out of the JSON.
func (f *Field) OmitsZero() bool {
	if slices.Contains(f.JSONOptions, "omitzero") {
		return true
	}
	return slices.Contains(f.JSONOptions, "omitempty") && (f.Schema.Pointer || !f.Schema.IsGoStruct())
}

// Property is a field of an object, with the embedded structs that lead to it.
type Property struct {
	*Field
	Via []*Field
}

// Underlying follows references to the schema that has the structure.
func (s *Schema) Underlying() *Schema {
	for s.Shape == Ref {
		s = s.Base
	}
	return s
}

// Element returns the schema of a list's items or a map's values, or nil. s may be nil.
func (s *Schema) Element() *Schema {
	for ; s != nil; s = s.Base {
		if s.Elem != nil {
			return s.Elem
		}
	}
	return nil
}

// Properties lists an object's properties, those of embedded structs included.
func (s *Schema) Properties() []Property {
	return Visible(s.appendProperties(nil, nil))
}

// Visible removes the properties that one of the same name hides, by being less deeply embedded, as in encoding/json.
func Visible(all []Property) []Property {
	if !slices.ContainsFunc(all, func(p Property) bool { return len(p.Via) > 0 }) {
		return all
	}
	depth := make(map[string]int, len(all))
	for _, property := range all {
		if known, ok := depth[property.Name]; !ok || len(property.Via) < known {
			depth[property.Name] = len(property.Via)
		}
	}
	return slices.DeleteFunc(all, func(p Property) bool { return len(p.Via) > depth[p.Name] })
}

func (s *Schema) appendProperties(properties []Property, via []*Field) []Property {
	for _, field := range s.Underlying().Fields {
		if field.Inline() {
			properties = field.Schema.appendProperties(properties, append(slices.Clip(via), field))
		} else {
			properties = append(properties, Property{field, via})
		}
	}
	return properties
}

// Property returns the property with a name, or nil. s may be nil.
func (s *Schema) Property(name string) *Field {
	if s == nil {
		return nil
	}
	field, _ := s.property(name)
	return field
}

func (s *Schema) property(name string) (found *Field, depth int) {
	for _, field := range s.Underlying().Fields {
		if field.Inline() {
			if inner, below := field.Schema.property(name); inner != nil && (found == nil || below+1 < depth) {
				found, depth = inner, below+1
			}
		} else if field.Name == name {
			return field, 0
		}
	}
	return found, depth
}

// PropertyNames lists the names of an object's properties.
func (s *Schema) PropertyNames() []string {
	var names []string
	for _, property := range s.Properties() {
		names = append(names, property.Name)
	}
	return names
}

// At returns the schema at a path, or nil.
func (s *Schema) At(path openapi.Path) *Schema {
	for _, step := range path {
		if step == openapi.Each {
			s = s.Element()
		} else if field := s.Property(step); field != nil {
			s = field.Schema
		} else {
			return nil
		}
	}
	return s
}

// Children lists the schemas that are written directly inside s.
func (s *Schema) Children() []*Schema {
	var children []*Schema
	if s.Elem != nil {
		children = append(children, s.Elem)
	}
	for _, field := range s.Fields {
		children = append(children, field.Schema)
	}
	return children
}

// Walk visits s and what is written inside it, without following references.
func (s *Schema) Walk(visit func(*Schema)) {
	visit(s)
	for _, child := range s.Children() {
		child.Walk(visit)
	}
}

// Reach visits, once each, the schemas that are part of s on the wire.
func (s *Schema) Reach(seen map[*Schema]bool, visit func(*Schema)) {
	if seen[s] {
		return
	}
	seen[s] = true
	visit(s)
	if s.Base != nil {
		s.Base.Reach(seen, visit)
	}
	for _, child := range s.Children() {
		child.Reach(seen, visit)
	}
}

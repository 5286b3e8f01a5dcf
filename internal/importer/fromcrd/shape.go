package fromcrd

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/channel"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// shape is the part of a schema that a named type would hold. Equal shapes are one value, so they compare by pointer.
type shape struct {
	id int
	// keywords has all but the fields, the element and what belongs to a use.
	keywords *openapi.Schema
	fields   []property
	// element describes the items of a list or the values of a map.
	element *use
	// size counts the properties at every depth.
	size int
	// ofType is what a gate changes in the keywords.
	ofType channel.Gating
}

// use is a schema: a shape, and the keywords that may differ from one place of it to the next.
type use struct {
	*shape
	own   *openapi.Schema
	ofUse channel.Gating
	// schema is the whole, and pos is where it was first seen.
	schema *openapi.Schema
	pos    diag.Pos
}

// property is a field of an object.
type property struct {
	use
	name     string
	required bool
}

func (s *shape) isStruct() bool { return len(s.fields) > 0 }

func (s *shape) field(name string) *property {
	if i := slices.IndexFunc(s.fields, func(f property) bool { return f.name == name }); i >= 0 {
		return &s.fields[i]
	}
	return nil
}

func (s *shape) fieldNames() []string {
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.name
	}
	return names
}

// allKeywords returns the keywords of the shape and of the use, for code that treats them all alike.
func (u use) allKeywords() jsonval.Object { return specwrite.Merged(u.keywords.JSON(), u.own.JSON()) }

// rules returns the CEL rules, which belong to the use of a struct, and to the shape of anything else.
func (u use) rules() []openapi.Rule { return slices.Concat(u.keywords.Rules, u.own.Rules) }

// elementKey returns the keyword under which the element stands.
func (s *shape) elementKey() string {
	if s.keywords.Type == "object" {
		return "additionalProperties"
	}
	return "items"
}

// hasInertKeyword reports whether a shape has a keyword that describes nothing beside its type, such as items on an
// object. A spec takes that only with the type as a CRD writes it.
func (s *shape) hasInertKeyword() bool {
	k := s.keywords
	hasAdditional := k.AdditionalProperties != nil || k.AllowsAdditional != nil
	return k.Items != nil || k.Properties != nil || hasAdditional && k.Type != "object"
}

// rewrite returns a copy of u's schema with its fields and its element replaced. The element's step is openapi.Each.
func (u use) rewrite(replace func(child use, step string) *openapi.Schema) *openapi.Schema {
	schema := u.schema.Clone()
	schema.Properties = maps.Clone(schema.Properties)
	for _, f := range u.fields {
		schema.SetProperty(f.name, replace(f.use, f.name))
	}
	switch {
	case u.element == nil:
	case schema.Type == "object":
		schema.AdditionalProperties = replace(*u.element, openapi.Each)
	default:
		schema.Items = replace(*u.element, openapi.Each)
	}
	return schema
}

// undescribed returns u's schema without any description.
func (u use) undescribed() *openapi.Schema {
	return u.schema.Transform(func(node *openapi.Schema) { node.Description = "" })
}

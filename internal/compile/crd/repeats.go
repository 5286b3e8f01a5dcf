package crd

import (
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// withoutRepeats returns the CRDs without the optional properties whose schema stands earlier in one of them, and that
// nothing around them refers to. The server finds the same in such a schema wherever it is, so if it accepts all that
// is left, it accepts the whole.
func withoutRepeats(crds []*model.CRD) []*openapi.CRD {
	r := &repeats{seen: map[use]bool{}, hasRules: map[*openapi.Schema]bool{}}
	short := make([]*openapi.CRD, len(crds))
	for i, definition := range crds {
		short[i] = &openapi.CRD{CustomResourceDefinition: definition.CustomResourceDefinition, Schemas: map[string]*openapi.Schema{}}
		for _, version := range definition.Spec.Versions {
			around := []string{"apiVersion", "kind", "metadata"}
			for _, field := range version.SelectableFields {
				around = append(around, field.JSONPath)
			}
			short[i].Schemas[version.Name] = r.shorten(definition.Schemas[version.Name], strings.Join(around, " "), false)
		}
	}
	return short
}

type repeats struct {
	seen     map[use]bool
	hasRules map[*openapi.Schema]bool
}

// use is a schema in a place. The server does not check the defaults inside a map.
type use struct {
	schema *openapi.Schema
	inMap  bool
}

// shorten takes the text of all that may name a property from outside.
func (r *repeats) shorten(s *openapi.Schema, around string, inMap bool) *openapi.Schema {
	if s == nil || s.EmbeddedResource || s.Properties == nil && s.Element() == nil {
		return s
	}
	for _, rule := range s.Rules {
		around += " " + rule.Rule + " " + rule.MessageExpression + " " + rule.FieldPath
	}
	if s.Default != nil || s.Enum != nil || s.ListMapKeys != nil {
		around += jsonval.Text([]any{s.Default, s.Enum, jsonval.List(s.ListMapKeys)})
	}
	for _, junctor := range s.Junctors() {
		around += jsonval.Text(junctor.JSON())
	}
	short := s.Clone()
	short.Items, short.AdditionalProperties = r.shorten(s.Items, around, inMap), r.shorten(s.AdditionalProperties, around, true)
	if s.Properties != nil {
		short.Properties = map[string]*openapi.Schema{}
	}
	for _, name := range s.PropertyNames() {
		property := s.Properties[name]
		// A name that CEL escapes, or JSON does, cannot be looked for as it is.
		isNamed := s.Requires(name) || strings.Contains(around, name) || strings.ContainsFunc(name, isNotAlphanumeric)
		switch {
		case name == "metadata":
			short.Properties[name] = property
		// The cost of all rules counts towards one budget, and an object must keep some property.
		case isNamed || !r.seen[use{property, inMap}] || r.holdsRules(property) || len(short.Properties) == 0:
			short.Properties[name] = r.shorten(property, around, inMap)
			r.seen[use{property, inMap}] = true
		}
	}
	return short
}

func isNotAlphanumeric(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

func (r *repeats) holdsRules(s *openapi.Schema) bool {
	holds, known := r.hasRules[s]
	if !known {
		holds = len(s.Rules) > 0
		for _, child := range s.Children() {
			holds = holds || r.holdsRules(child)
		}
		r.hasRules[s] = holds
	}
	return holds
}

package model

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Junctors are the keywords that combine schemas.
var Junctors = []string{"allOf", "anyOf", "oneOf", "not"}

// IsAnnotation reports whether a keyword describes a value without constraining it.
// An embedded struct does not pass those on.
func IsAnnotation(keyword string) bool {
	return keyword == "description" || keyword == "title" || keyword == "example" || keyword == "externalDocs"
}

// Keyword returns the keyword that is in effect: the node's own, or else that of its type or of a struct it embeds.
func (s *Schema) Keyword(name string) Located[any] {
	if keyword, ok := s.Keywords[name]; ok {
		return keyword
	}
	if s.Shape == Ref {
		return s.Base.Keyword(name)
	}
	if !IsAnnotation(name) {
		for _, field := range s.Fields {
			if field.Inline() {
				if keyword := field.Schema.Keyword(name); keyword.Value != nil {
					return keyword
				}
			}
		}
	}
	return Located[any]{}
}

// Value returns the value of the keyword that is in effect, or nil.
func (s *Schema) Value(name string) any { return s.Keyword(name).Value }

// Text returns the value of a keyword that holds text.
func (s *Schema) Text(name string) string { return jsonval.Get[string](s.Value(name)) }

// Flag returns the value of a keyword that holds a boolean.
func (s *Schema) Flag(name string) bool { return jsonval.Get[bool](s.Value(name)) }

// Effective returns a new object with every keyword that is in effect.
func (s *Schema) Effective() jsonval.Object {
	var keywords jsonval.Object
	if s.Shape == Ref {
		keywords = s.Base.Effective()
	} else {
		keywords = make(jsonval.Object, len(s.Keywords)+1)
		for _, field := range slices.Backward(s.Fields) {
			if field.Inline() {
				embedded := field.Schema.Effective()
				maps.DeleteFunc(embedded, func(name string, _ any) bool { return IsAnnotation(name) })
				maps.Copy(keywords, embedded)
			}
		}
	}
	for name, keyword := range s.Keywords {
		if keyword.Value == nil {
			delete(keywords, name)
		} else {
			keywords[name] = keyword.Value
		}
	}
	return keywords
}

// Node returns the keywords that are in effect as a new schema, without subschemas, rules and required names.
func (s *Schema) Node() *openapi.Schema {
	node := &openapi.Schema{}
	for name, value := range s.Effective() {
		_ = node.SetKeyword(name, value) // The spec's reader has checked the form of each value.
	}
	return node
}

// AllRules returns the CEL rules that are in effect, in controller-gen's order:
// those of the use, of the type, then of what it embeds.
func (s *Schema) AllRules() []Rule {
	if s.Shape == Ref {
		return slices.Concat(s.Rules, s.Base.AllRules())
	}
	return slices.Concat(s.Rules, s.embeddedRules())
}

// HasWrittenRule reports whether a rule that the author wrote, and no shorthand made, is in effect.
func (s *Schema) HasWrittenRule() bool {
	return slices.ContainsFunc(s.AllRules(), func(rule Rule) bool { return rule.Origin == "" })
}

// RootRules is AllRules for the root of a CRD, where controller-gen puts embedded structs first.
func (s *Schema) RootRules() []Rule { return slices.Concat(s.embeddedRules(), s.Rules) }

func (s *Schema) embeddedRules() []Rule {
	var rules []Rule
	for _, field := range slices.Backward(s.Fields) {
		if field.Inline() {
			rules = append(rules, field.Schema.AllRules()...)
		}
	}
	return rules
}

// RequiredNames returns the sorted names that an object must have.
func (s *Schema) RequiredNames() []string {
	var names []string
	if s.Shape == Ref {
		names = s.Base.RequiredNames()
	}
	for _, name := range s.Required {
		names = append(names, name.Value)
	}
	for _, field := range s.Fields {
		if field.Inline() {
			names = append(names, field.Schema.RequiredNames()...)
		} else if field.Required {
			names = append(names, field.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// IsImmutable reports whether the node or its type says `immutable: true`.
func (s *Schema) IsImmutable() bool {
	for ; s != nil; s = s.Base {
		if s.Immutable != nil {
			return *s.Immutable
		}
	}
	return false
}

// HidesDescriptions reports whether the node or its type says `descriptions: false`.
func (s *Schema) HidesDescriptions() bool {
	for ; s != nil; s = s.Base {
		if s.Descriptions != nil {
			return !*s.Descriptions
		}
	}
	return false
}

// Guarded reports whether guards hold for s, given whether they hold around it.
func (s *Schema) Guarded(around bool) bool {
	for ; s != nil; s = s.Base {
		if s.Guards != nil {
			return *s.Guards
		}
	}
	return around
}

// ListKeys returns the keys of a list map, and nil for anything else.
func (s *Schema) ListKeys() []string {
	if s.Text(openapi.ListType) != "map" {
		return nil
	}
	return jsonval.Strings(s.Value(openapi.ListMapKeys))
}

// GoDefault returns the default that Go sets, or nil.
func (s *Schema) GoDefault() any {
	for ; s != nil && !s.UnfitDefault; s = s.Base {
		if keyword, stated := s.Keywords["default"]; stated {
			return keyword.Value
		}
	}
	return nil
}

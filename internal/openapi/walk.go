package openapi

import (
	"iter"
	"slices"
)

// Children yields the schemas of the values inside a value of s, each with its step: the properties by name, and
// then the items or map values as Each.
func (s *Schema) Children() iter.Seq2[string, *Schema] {
	return func(yield func(string, *Schema) bool) {
		for _, name := range s.PropertyNames() {
			if !yield(name, s.Properties[name]) {
				return
			}
		}
		if element := s.Element(); element != nil {
			yield(Each, element)
		}
	}
}

// Junctors lists the schemas under allOf, anyOf, oneOf and not. They constrain the same value as s.
func (s *Schema) Junctors() []*Schema {
	all := slices.Concat(s.AllOf, s.AnyOf, s.OneOf)
	if s.Not != nil {
		all = append(all, s.Not)
	}
	return all
}

// Walk visits s and its Children at every depth, parents first. If visit returns false, Walk skips what is below.
// It does not enter Junctors.
func (s *Schema) Walk(visit func(Path, *Schema) bool) { s.walk(nil, visit) }

func (s *Schema) walk(path Path, visit func(Path, *Schema) bool) {
	if !visit(path, s) {
		return
	}
	for step, child := range s.Children() {
		child.walk(path.Child(step), visit)
	}
}

// MapSubschemas returns a copy of s in which each direct subschema, junctors included, is replaced by change's result.
func (s *Schema) MapSubschemas(change func(*Schema) *Schema) *Schema {
	result := s.Clone()
	for _, one := range []**Schema{&result.Items, &result.AdditionalProperties, &result.Not} {
		if *one != nil {
			*one = change(*one)
		}
	}
	for _, list := range []*[]*Schema{&result.AllOf, &result.AnyOf, &result.OneOf} {
		*list = slices.Clone(*list)
		for i, item := range *list {
			(*list)[i] = change(item)
		}
	}
	if s.Properties != nil {
		result.Properties = make(map[string]*Schema, len(s.Properties))
		for name, property := range s.Properties {
			result.Properties[name] = change(property)
		}
	}
	return result
}

// Transform returns a copy of s in which edit has changed each node, junctors included, from the leaves up.
// edit gets a copy whose fields it may replace. A subtree that s shares is edited once, and stays shared.
func (s *Schema) Transform(edit func(*Schema)) *Schema {
	done := map[*Schema]*Schema{}
	var transform func(*Schema) *Schema
	transform = func(node *Schema) *Schema {
		if done[node] == nil {
			result := node.MapSubschemas(transform)
			edit(result)
			done[node] = result
		}
		return done[node]
	}
	return transform(s)
}

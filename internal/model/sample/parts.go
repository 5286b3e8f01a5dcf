package sample

import (
	"cmp"
	"maps"
	"slices"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// leastParts is the number of independent constraints from which it pays to compile and solve them one by one.
const leastParts = 4

// fromParts solves the independent constraints of an object one by one. It returns nil if that gives no valid value.
func (n *node) fromParts(v variant) *result {
	if n.parts == nil {
		n.parts = n.split()
	}
	if len(n.parts) == 0 {
		return nil
	}
	merged := jsonval.Object{}
	for _, part := range n.parts {
		found := part.value(v)
		if !found.ok() {
			return found
		}
		maps.Copy(merged, jsonval.Get[jsonval.Object](found.value))
	}
	if !n.accepts(merged) {
		return nil
	}
	return &result{value: merged}
}

// split returns a node for each set of properties that rules and junctors tie together, and one for all others.
// It is empty if there are few.
func (n *node) split() []*node {
	s := n.schema
	limitsSize := cmp.Or(s.MinProperties, s.MaxProperties) != nil
	isPlain := s.Properties != nil && !n.isRoot() && !n.isPart && !s.EmbeddedResource && !limitsSize
	if !isPlain || len(s.Rules)+len(s.AllOf) < leastParts {
		return []*node{}
	}
	constraints := []*openapi.Schema{{AnyOf: s.AnyOf}, {OneOf: s.OneOf}, {Not: s.Not}}
	for _, rule := range s.Rules {
		constraints = append(constraints, &openapi.Schema{Rules: []openapi.Rule{rule}})
	}
	for _, operand := range s.AllOf {
		constraints = append(constraints, &openapi.Schema{AllOf: []*openapi.Schema{operand}})
	}
	groups := groupProperties(s, constraints)
	if len(groups) < leastParts {
		return []*node{}
	}
	parts := make([]*node, len(groups))
	for i, group := range groups {
		compiled, err := server.CompilePart(group)
		if err != nil {
			return []*node{}
		}
		part := &node{name: n.name, path: n.path, schema: group, compiled: compiled, declared: n.declared, isPart: true}
		parts[i] = part.under(n)
	}
	return parts
}

// groupProperties sorts the properties of an object into schemas, each with the constraints that name them.
func groupProperties(object *openapi.Schema, constraints []*openapi.Schema) []*openapi.Schema {
	byWord, leaders := map[string]string{}, map[string]string{}
	for name := range object.Properties {
		escaped, _ := apiservercel.Escape(name)
		byWord[name], byWord[escaped] = name, name
	}
	leader := func(name string) string {
		for leaders[name] != name && leaders[name] != "" {
			name = leaders[name]
		}
		return leaders[name]
	}
	firsts := make([]string, len(constraints))
	for i, constraint := range constraints {
		for _, word := range hintsOf(constraint).words {
			if name := byWord[word]; name != "" {
				leaders[name] = cmp.Or(leaders[name], name)
				firsts[i] = cmp.Or(firsts[i], name)
				leaders[leader(name)] = leader(firsts[i])
			}
		}
	}
	groups := map[string]*openapi.Schema{}
	for _, name := range object.PropertyNames() {
		group := groups[leader(name)]
		if group == nil {
			group = &openapi.Schema{Type: "object"}
			groups[leader(name)] = group
		}
		if group.SetProperty(name, object.Properties[name]); object.Requires(name) {
			group.Required = append(group.Required, name)
		}
	}
	for i, constraint := range constraints {
		// One that names no property is checked on the whole.
		if group := groups[leader(firsts[i])]; firsts[i] != "" {
			group.Rules, group.AllOf = append(group.Rules, constraint.Rules...), append(group.AllOf, constraint.AllOf...)
			group.AnyOf, group.OneOf = append(group.AnyOf, constraint.AnyOf...), append(group.OneOf, constraint.OneOf...)
			group.Not = cmp.Or(group.Not, constraint.Not)
		}
	}
	var sorted []*openapi.Schema
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		sorted = append(sorted, groups[name])
	}
	return sorted
}

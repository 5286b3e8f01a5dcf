package breaking

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// junctors compares allOf, anyOf, oneOf and not, leaving out what only concerns new fields.
func (c *comparison) junctors(s schemaPair) {
	if len(s.after.Junctors()) == 0 {
		return
	}
	isNew := func(name string) bool { return presenceOf(s.before, s.after, openapi.Path{name}) == absent }
	before, after := conjuncts(simplify(s.before, isNew)), conjuncts(simplify(s.after, isNew))
	for _, added := range after {
		if slices.ContainsFunc(before, added.followsFrom) || s.after.IntOrString && added.isIntOrString() {
			continue
		}
		switch union := s.unionPos(); {
		case union != diag.Pos{} && s.node.Value(added.keyword) == nil:
			c.reportAt(unionAdded, s, s.posOr(union), "a union was added or tightened")
		case added.keyword == "anyOf" || added.keyword == "oneOf":
			c.reportAt(unionAdded, s, s.keywordPos(added.keyword), "%s was added or tightened", added.keyword)
		default:
			c.reportAt(unclassified, s, s.keywordPos(added.keyword), "%s was added or changed", added.keyword)
		}
	}
}

// unionPos is the position of the value's first union, if it has one.
func (s schemaPair) unionPos() diag.Pos {
	for node := s.node; node != nil; node = node.Base {
		if len(node.Unions) > 0 {
			return node.Unions[0].Pos
		}
	}
	return diag.Pos{}
}

// conjunct is one condition that a value must meet: a junctor with its operands.
type conjunct struct {
	keyword  string
	operands []*openapi.Schema
}

// conjuncts lists the conditions that the junctors of a schema make. Each entry of allOf counts alone.
func conjuncts(schema *openapi.Schema) []conjunct {
	var all []conjunct
	if schema.AnyOf != nil {
		all = append(all, conjunct{"anyOf", schema.AnyOf})
	}
	if schema.OneOf != nil {
		all = append(all, conjunct{"oneOf", schema.OneOf})
	}
	if schema.Not != nil {
		all = append(all, conjunct{"not", []*openapi.Schema{schema.Not}})
	}
	for _, entry := range schema.AllOf {
		all = append(all, conjuncts(entry)...)
		if plain := withoutJunctors(entry); !plain.Equal(&openapi.Schema{}) {
			all = append(all, conjunct{"allOf", []*openapi.Schema{plain}})
		}
	}
	return all
}

func withoutJunctors(schema *openapi.Schema) *openapi.Schema {
	plain := schema.Clone()
	plain.AllOf, plain.AnyOf, plain.OneOf, plain.Not = nil, nil, nil, nil
	return plain
}

func schemaText(schema *openapi.Schema) string { return jsonval.Text(schema.JSON()) }

func (j conjunct) followsFrom(old conjunct) bool {
	switch {
	case j.keyword == "anyOf" && (old.keyword == "anyOf" || old.keyword == "oneOf"),
		j.keyword == "allOf" && old.keyword == "allOf":
		return every(old.operands, func(was *openapi.Schema) bool {
			return slices.ContainsFunc(j.operands, func(now *openapi.Schema) bool { return implies(was, now) })
		})
	case j.keyword == "not" && old.keyword == "not":
		return implies(j.operands[0], old.operands[0])
	}
	return j.keyword == old.keyword && slices.EqualFunc(j.operands, old.operands, (*openapi.Schema).Equal)
}

// implies reports whether b accepts every value that a does. Both are operands of junctors, or parts of those.
func implies(a, b *openapi.Schema) bool {
	if b == nil {
		return true
	}
	a = cmp.Or(a, &openapi.Schema{})
	for keyword := range withoutJunctors(b).Keywords() {
		if !openapi.KeywordImplies(keyword, a, b) {
			return false
		}
	}
	return implies(a.Items, b.Items) &&
		every(b.PropertyNames(), func(name string) bool { return implies(a.Property(name), b.Property(name)) }) &&
		every(conjuncts(b), func(j conjunct) bool { return slices.ContainsFunc(conjuncts(a), j.followsFrom) })
}

// isIntOrString reports whether j only repeats x-kubernetes-int-or-string.
func (j conjunct) isIntOrString() bool {
	return j.keyword == "anyOf" &&
		slices.EqualFunc(j.operands, []*openapi.Schema{{Type: "integer"}, {Type: "string"}}, (*openapi.Schema).Equal)
}

// simplify returns a schema with the operands of its junctors sorted, and without those that no old object can match
// because they need a new field. An anyOf or oneOf that loses every operand stays, as an empty list.
func simplify(schema *openapi.Schema, isNew func(string) bool) *openapi.Schema {
	simplifyAll := func(operands []*openapi.Schema) []*openapi.Schema {
		operands = slices.Clone(operands)
		for i, operand := range operands {
			operands[i] = simplify(operand, isNew)
		}
		slices.SortFunc(operands, func(a, b *openapi.Schema) int { return strings.Compare(schemaText(a), schemaText(b)) })
		return operands
	}
	impossible := func(operand *openapi.Schema) bool {
		return slices.ContainsFunc(operand.Required, isNew) ||
			operand.AnyOf != nil && len(operand.AnyOf) == 0 || operand.OneOf != nil && len(operand.OneOf) == 0
	}
	simple := schema.Clone()
	simple.Required = slices.Sorted(slices.Values(schema.Required))
	byText := func(a, b any) int { return strings.Compare(jsonval.Text(a), jsonval.Text(b)) }
	simple.Enum = slices.SortedFunc(slices.Values(schema.Enum), byText)
	simple.AllOf = simplifyAll(schema.AllOf)
	simple.AnyOf = slices.DeleteFunc(simplifyAll(schema.AnyOf), impossible)
	simple.OneOf = slices.DeleteFunc(simplifyAll(schema.OneOf), impossible)
	if schema.Not != nil {
		simple.Not = simplify(schema.Not, isNew)
		if impossible(simple.Not) {
			simple.Not = nil
		}
	}
	return simple
}

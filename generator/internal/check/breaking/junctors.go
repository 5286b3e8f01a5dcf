package breaking

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

var junctorKeywords = []string{"allOf", "anyOf", "oneOf", "not"}

// junctors compares allOf, anyOf, oneOf and not, leaving out what only concerns new fields.
func (c *comparison) junctors(s site) {
	if !slices.ContainsFunc(junctorKeywords, func(keyword string) bool { return s.after[keyword] != nil }) {
		return
	}
	isNew := func(name string) bool { return presenceOf(s.before, s.after, []string{name}) == absent }
	before, after := conjuncts(simplify(s.before, isNew)), conjuncts(simplify(s.after, isNew))
	for _, added := range after {
		if slices.ContainsFunc(before, added.followsFrom) || s.after[openapi.IntOrString] == true && added.isIntOrString() {
			continue
		}
		switch union := s.unionPos(); {
		case union != diag.Pos{} && s.node.Value(added.keyword) == nil:
			c.found(unionAdded, s, s.place(union), "a union was added or tightened")
		case added.keyword == "anyOf" || added.keyword == "oneOf":
			c.found(unionAdded, s, s.keywordPos(added.keyword), "%s was added or tightened", added.keyword)
		default:
			c.found(unclassified, s, s.keywordPos(added.keyword), "%s was added or changed", added.keyword)
		}
	}
}

// unionPos is the place of the value's first union, if it has one.
func (s site) unionPos() diag.Pos {
	for node := s.node; node != nil; node = node.Base {
		if len(node.Unions) > 0 {
			return node.Unions[0].Pos
		}
	}
	return diag.Pos{}
}

// conjunct is one condition that a value must meet: a junctor with its operands, each as JSON.
type conjunct struct {
	keyword  string
	operands []string
}

// conjuncts lists the conditions that the junctors of a schema make. Each entry of allOf counts alone.
func conjuncts(schema jsonval.Object) []conjunct {
	var all []conjunct
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if schema[keyword] != nil {
			all = append(all, conjunct{keyword, texts(schema[keyword])})
		}
	}
	if schema["not"] != nil {
		all = append(all, conjunct{"not", []string{jsonval.Text(schema["not"])}})
	}
	for _, entry := range objects(schema["allOf"]) {
		all = append(all, conjuncts(entry)...)
		plain := maps.Clone(entry)
		maps.DeleteFunc(plain, func(keyword string, _ any) bool { return slices.Contains(junctorKeywords, keyword) })
		if len(plain) > 0 {
			all = append(all, conjunct{"allOf", []string{jsonval.Text(plain)}})
		}
	}
	return all
}

func (j conjunct) followsFrom(old conjunct) bool {
	if j.keyword == "anyOf" && (old.keyword == "anyOf" || old.keyword == "oneOf") {
		return len(missing(old.operands, j.operands)) == 0
	}
	return j.keyword == old.keyword && slices.Equal(j.operands, old.operands)
}

// isIntOrString reports whether j only repeats x-kubernetes-int-or-string.
func (j conjunct) isIntOrString() bool {
	return j.keyword == "anyOf" && slices.Equal(j.operands, []string{`{"type":"integer"}`, `{"type":"string"}`})
}

// simplify returns a schema with the operands of its junctors in order, and without those that need a new field,
// which no old object can meet.
func simplify(schema jsonval.Object, isNew func(string) bool) jsonval.Object {
	simple := maps.Clone(schema)
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		if schema[keyword] == nil {
			continue
		}
		operands := []any{}
		for _, operand := range objects(schema[keyword]) {
			if operand = simplify(operand, isNew); keyword == "allOf" || !impossible(operand, isNew) {
				operands = append(operands, operand)
			}
		}
		slices.SortFunc(operands, compareJSON)
		simple[keyword] = operands
	}
	if negated := jsonval.Get[jsonval.Object](schema, "not"); negated != nil {
		negated = simplify(negated, isNew)
		if simple["not"] = negated; impossible(negated, isNew) {
			delete(simple, "not")
		}
	}
	return simple
}

func compareJSON(a, b any) int { return strings.Compare(jsonval.Text(a), jsonval.Text(b)) }

// impossible reports whether no old object meets a simplified schema.
func impossible(schema jsonval.Object, isNew func(string) bool) bool {
	isEmpty := func(keyword string) bool { return schema[keyword] != nil && len(objects(schema[keyword])) == 0 }
	return slices.ContainsFunc(jsonval.Strings(schema["required"]), isNew) || isEmpty("anyOf") || isEmpty("oneOf")
}

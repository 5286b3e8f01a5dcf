package jsonschemas

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// addShorthands adds what a CRD can only say in CEL or in a description. source is what the spec says of the node.
func addShorthands(in, out jsonval.Object, source *model.Schema) {
	if text := source.Deprecation(); text != "" {
		// Editors read the second keyword.
		out["deprecated"], out["deprecationMessage"] = true, text
	}
	// A quantity may be written as a number, and only then can its bounds be checked.
	for _, bound := range source.AllBounds() {
		if limit, err := shorthand.BoundValue(bound); err == nil && bound.IsQuantity && in[openapi.IntOrString] == true {
			keyword := bound.Keyword
			if bound.Exclusive {
				keyword = "exclusiveM" + strings.TrimPrefix(keyword, "m")
			}
			addAllOf(out, jsonval.Object{keyword: json.Number(limit.AsDec().String())})
		}
	}
}

// unions returns the constraints of those unions of a node that its CRD has as CEL rules.
func (c converter) unions(in jsonval.Object, source *model.Schema) (constraints []any) {
	// To CEL a null is absent, even in a nullable field. So the constraints get to see only the defaults.
	defaults := jsonval.Object{}
	for name, property := range jsonval.Get[jsonval.Object](in, "properties") {
		defaults[name] = jsonval.Object{"default": jsonval.Get[any](property, "default")}
	}
	if source == nil || len(defaults) == 0 {
		return nil
	}
	rules := source.AllRules()
	for _, union := range source.AllUnions() {
		add := func(pos diag.Pos, constraint *openapi.Schema) {
			if slices.ContainsFunc(rules, func(r model.Rule) bool { return r.Origin == union.Keyword && r.Pos == pos }) {
				at := place{constrains: jsonval.Object{"properties": defaults}}
				constraints = append(constraints, c.node(constraint.JSON(), at))
			}
		}
		if union.Keyword != model.Discriminated {
			add(union.Pos, shorthand.UnionSchema(union))
			continue
		}
		for _, member := range union.Members {
			add(member.Pos, shorthand.MemberSchema(union, member.Value))
		}
	}
	return constraints
}

func addAllOf(schema jsonval.Object, constraints ...any) {
	if len(constraints) > 0 {
		schema["allOf"] = append(jsonval.Get[[]any](schema, "allOf"), constraints...)
	}
}

package fromgo

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// libraryShorthands has the built-in type that stands for a library type with kindsmith's limits.
var libraryShorthands = map[string]string{
	model.Duration: "duration", model.Quantity: "quantity", model.IntStr: "intOrString",
}

// useShorthands gives a schema the shorthands that mean exactly the same.
func (im *importer) useShorthands(node *yamldoc.Node) {
	for i, rule := range node.Get("validations").Elements() {
		if len(rule.Pairs) == 1 && rule.Get("rule") != nil {
			node.Get("validations").Items[i] = rule.Get("rule")
		}
	}
	if node.Get("listMapKeys") != nil && node.Get("listType").String() == "map" {
		node.Delete("listType")
	}
	// Beside these keys, an empty `properties` tells a struct from free-form JSON.
	if node.Get("embeds") != nil ||
		node.Get("preserveUnknownFields") == nil && node.Get("embeddedResource") == nil &&
			node.Get("additionalProperties") == nil {
		dropEmpty(node, "properties")
	}
	expr, err := spec.ParseType(node.Get("type").String())
	if err != nil {
		return
	}
	useLibraryShorthand(node, &expr)
	switch {
	case len(expr.Collections) > 0 && expr.Collections[0] == "list" && node.Get("listType").String() == "set":
		expr.Collections[0] = "set"
		node.Delete("listType")
	// `conditions` keeps to the catalog's schema, which another release of Kubernetes may not have.
	case expr.String() == "list<"+model.MetaV1+".Condition>" &&
		jsonval.Equal(node.Get("listMapKeys").JSON(), []any{"type"}) &&
		node.Get("listType") == nil && !im.outside.ReadsSource(model.MetaV1):
		expr = spec.TypeExpr{Name: "conditions"}
		node.Delete("listMapKeys")
	}
	node.Set("type", yamldoc.FromJSON(expr.String()))
}

// useLibraryShorthand changes the innermost type to a built-in one that has the same schema and Go type.
func useLibraryShorthand(node *yamldoc.Node, expr *spec.TypeExpr) {
	if len(expr.Collections) > 0 {
		key := "items"
		if expr.Collections[0] == "map" {
			key = "additionalProperties"
		}
		inner := expr.Element()
		useLibraryShorthand(node.Get(key), &inner)
		if node != nil {
			dropEmpty(node, key)
		}
		expr.Qualifier, expr.Name = inner.Qualifier, inner.Name
		return
	}
	if expr.String() == model.Time && node.Get("format") == nil {
		*expr = spec.TypeExpr{Name: "time"}
		return
	}
	name := libraryShorthands[expr.String()]
	limits := shorthand.Keywords(name)
	// The library type has these itself.
	keys := slices.DeleteFunc(jsonval.Keys(limits), func(key string) bool {
		return key == "type" || key == "anyOf" || key == openapi.IntOrString
	})
	differs := func(key string) bool {
		return !jsonval.Equal(node.Get(key).JSON(), limits[key])
	}
	if name == "" || slices.ContainsFunc(keys, differs) {
		return
	}
	*expr = spec.TypeExpr{Name: name}
	node.Pairs = slices.DeleteFunc(node.Pairs, func(pair yamldoc.Pair) bool {
		return slices.Contains(keys, pair.Key) || pair.Key == "allOf" && pair.Value.IsNull()
	})
}

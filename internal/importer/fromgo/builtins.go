package fromgo

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// libraryShorthands has the built-in type that stands for a library type with kindsmith's limits.
var libraryShorthands = map[string]string{
	model.Duration: "duration", model.Quantity: "quantity", model.IntStr: "intOrString",
}

// useBuiltinTypes gives a schema the built-in type that has the same keywords and the same Go type, if there is one.
func useBuiltinTypes(node *yamldoc.Node) {
	format := node.Get("format").String()
	isSized := format == "int32" || format == "int64"
	if node.Get("type").String() == "integer" && isSized && node.Get("go", "type") != nil {
		node.Set("type", yamldoc.FromJSON(format))
		node.Delete("format")
	}
	// Beside these keys, an empty `properties` tells a struct from free-form JSON.
	freeForm := cmp.Or(node.Get("preserveUnknownFields"), node.Get("embeddedResource"), node.Get("additionalProperties"))
	if node.Get("embeds") != nil || freeForm == nil {
		specwrite.DropEmpty(node, "properties")
	}
	if expr, err := spec.ParseType(node.Get("type").String()); err == nil {
		useLibraryShorthand(node, &expr)
		node.Set("type", yamldoc.FromJSON(expr.String()))
	}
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
			specwrite.DropEmpty(node, key)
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

package fromgo

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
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

// useShorthands gives a schema the shorthands that mean exactly the same.
func (im *importer) useShorthands(node *yamldoc.Node) {
	for i, rule := range node.Get("validations").Elements() {
		if len(rule.Pairs) == 1 && rule.Get("rule") != nil {
			node.Get("validations").Items[i] = rule.Get("rule")
		}
	}
	if format := node.Get("format").String(); node.Get("type").String() == "integer" && (format == "int32" || format == "int64") &&
		node.Get("go", "type") != nil {
		node.Set("type", yamldoc.FromJSON(format))
		node.Delete("format")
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
	case expr.String() == "list<"+model.MetaV1+".Condition>" &&
		jsonval.Equal(node.Get("listMapKeys").JSON(), []any{"type"}) &&
		node.Get("listType") == nil && im.hasUsualCondition():
		expr = spec.TypeExpr{Name: "conditions"}
		node.Delete("listMapKeys")
	}
	node.Set("type", yamldoc.FromJSON(expr.String()))
}

// hasUsualCondition reports whether the module's metav1.Condition has the schema of the catalog's, to which
// `conditions` keeps.
func (im *importer) hasUsualCondition() bool {
	own, err := im.outside.Package(model.MetaV1)
	usual, usualErr := im.outside.Catalog(model.MetaV1)
	return cmp.Or(err, usualErr) == nil && own.Decl("Condition") != nil &&
		jsonval.Equal(withoutGo(own.Decl("Condition").Schema), withoutGo(usual.Decl("Condition").Schema))
}

func withoutGo(schema *yamldoc.Node) any {
	schema = schema.Clone()
	walk(schema, func(node *yamldoc.Node) { node.Delete("go") })
	return schema.JSON()
}

// useRuleShorthands writes as `immutable` and as unions the rules that are just what those expand to, if the CRDs and
// the Go stay the same.
func (im *importer) useRuleShorthands(loaded *compile.Project) (*compile.Project, error) {
	saved := map[*yamldoc.Node]*yamldoc.Node{}
	for _, t := range im.types {
		if t.inSpec() {
			if before := t.node.Clone(); useUnions(t.node) || useImmutable(t.node) {
				useImmutable(t.node)
				saved[t.node] = before
			}
		}
	}
	if len(saved) == 0 {
		return loaded, nil
	}
	if shorter, err := im.load(); err == nil && !shorter.Failed() && sameAPI(loaded, shorter) {
		return shorter, nil
	}
	for node, before := range saved {
		*node = *before
	}
	return im.load()
}

// ruleOf reads an entry of `validations`.
func ruleOf(node *yamldoc.Node) openapi.Rule {
	var rule openapi.Rule
	_ = json.Unmarshal([]byte(jsonval.Text(node)), &rule) // A bare rule has no message, and so is no shorthand's.
	return rule
}

func useUnions(node *yamldoc.Node) (changed bool) {
	rules := node.Get("validations")
	for _, key := range slices.Backward(shorthand.UnionKeys) {
		var unions []any
		for len(rules.Elements()) > 0 {
			members := shorthand.UnionOf(key, ruleOf(rules.Items[len(rules.Items)-1]))
			if members == nil {
				break
			}
			unions, rules.Items, changed = slices.Insert(unions, 0, any(jsonval.List(members))), rules.Items[:len(rules.Items)-1], true
		}
		if len(unions) == 1 {
			node.Set(key, yamldoc.FromJSON(unions[0]))
		} else if len(unions) > 1 {
			node.Set(key, yamldoc.FromJSON(unions))
		}
	}
	dropEmpty(node, "validations")
	return changed
}

func useImmutable(node *yamldoc.Node) (changed bool) {
	for _, field := range fieldsOf(node) {
		rules := field.Value.Get("validations").Elements()
		if len(rules) == 1 && field.Value.Get("required").JSON() == true && reflect.DeepEqual(ruleOf(rules[0]), shorthand.ImmutableRule(field.Key)) {
			field.Value.Delete("validations")
			field.Value.Set("immutable", yamldoc.FromJSON(true))
			changed = true
		}
	}
	return changed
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

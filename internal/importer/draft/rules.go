package draft

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// takeLastRule offers the last CEL rule of a schema to replace, which writes a shorthand for it if it can. It then
// removes the rule, and reports whether it did. Shorthands add their rules at the end, so only the last can be one.
func takeLastRule(schema *yamldoc.Node, replace func(openapi.Rule) bool) bool {
	rules := schema.Get("validations")
	// A gate that replaces the rules would not replace the shorthand.
	isPatched := slices.ContainsFunc(schema.Get("with").Entries(), func(gate yamldoc.Pair) bool {
		return gate.Value.Get("validations") != nil
	})
	if len(rules.Elements()) == 0 || isPatched {
		return false
	}
	var rule openapi.Rule
	last := len(rules.Items) - 1
	// A rule that is written as bare text does not decode. It has no message, so it is no shorthand's.
	if json.Unmarshal([]byte(jsonval.Text(rules.Items[last])), &rule) != nil || !replace(rule) {
		return false
	}
	if rules.Items = rules.Items[:last]; last == 0 {
		schema.Delete("validations")
	}
	return true
}

// takeLastRules calls takeLastRule until a rule stays.
func takeLastRules(schema *yamldoc.Node, replace func(openapi.Rule) bool) {
	if takeLastRule(schema, replace) {
		takeLastRules(schema, replace)
	}
}

// useUnions writes `exactlyOneOf`, `atMostOneOf` and `atLeastOneOf`.
func useUnions(schema *yamldoc.Node) {
	for _, key := range slices.Backward(shorthand.UnionKeys) {
		var unions []any
		takeLastRules(schema, func(rule openapi.Rule) bool {
			members := shorthand.UnionOf(key, rule)
			if members != nil {
				unions = slices.Insert(unions, 0, any(jsonval.List(members)))
			}
			return members != nil
		})
		if len(unions) == 1 {
			schema.Set(key, yamldoc.FromJSON(unions[0]))
		} else if len(unions) > 1 {
			schema.Set(key, yamldoc.FromJSON(unions))
		}
	}
}

var memberMessage = regexp.MustCompile(`^(\S+) must be set when (\S+) is (.+), and only then$`)

// useDiscriminatedUnion writes `union`, which stands for one rule for each member.
func useDiscriminatedUnion(schema *yamldoc.Node) {
	takeLastRules(schema, func(rule openapi.Rule) bool {
		match := memberMessage.FindStringSubmatch(rule.Message)
		if match == nil {
			return false
		}
		member, discriminator := match[1], match[2]
		union := model.Union{Discriminator: model.Located[string]{Value: discriminator}}
		var pairs []yamldoc.Pair
		for value := range strings.SplitSeq(match[3], " or ") {
			union.Cases = append(union.Cases, model.UnionCase{Located: model.Located[string]{Value: value}, Member: member})
			pairs = append(pairs, yamldoc.Pair{Key: value, Value: yamldoc.FromJSON(member)})
		}
		ifOptional, _ := shorthand.MemberRule(union, member, true)
		ifRequired, _ := shorthand.MemberRule(union, member, false)
		known := schema.Get("union", "discriminator")
		if known != nil && known.Text != discriminator || !sameRule(rule, ifOptional) && !sameRule(rule, ifRequired) {
			return false
		}
		schema.Ensure("union").Set("discriminator", yamldoc.FromJSON(discriminator))
		members := schema.Ensure("union", "members")
		members.Pairs = append(pairs, members.Pairs...)
		return true
	})
}

// useBounds writes the `minimum` and `maximum` of a duration or a quantity.
func useBounds(schema *yamldoc.Node) {
	// The element of a list<duration> states no type of its own.
	if typ := schema.Get("type").String(); typ != "duration" && typ != "quantity" && typ != "" {
		return
	}
	for _, keyword := range []string{"maximum", "minimum"} {
		takeLastRule(schema, func(rule openapi.Rule) bool {
			bound, ok := shorthand.BoundOf(rule)
			isExpansion := func(self string) bool { return sameRule(rule, shorthand.BoundRule(bound, self)) }
			if !ok || bound.Keyword != keyword || !isExpansion("duration(self)") && !isExpansion(shorthand.QuantityOfEither) {
				return false
			}
			schema.Set(keyword, yamldoc.FromJSON(bound.Limit))
			if bound.Exclusive {
				schema.Set("exclusive"+naming.Exported(keyword), yamldoc.FromJSON(true))
			}
			return true
		})
	}
}

// useImmutable returns the edit that writes `immutable` on the fields of a schema. The shorthand is a single rule only
// for a plain scalar that every object has. Any other value needs more rules, or another comparison.
func useImmutable(project *compile.Project) func(*yamldoc.Node) {
	needsMore := map[string]bool{}
	var visit func(schema *openapi.Schema, name string, isAlwaysThere bool)
	visit = func(schema *openapi.Schema, name string, isAlwaysThere bool) {
		if schema == nil {
			return
		}
		isAlwaysThere = isAlwaysThere && !schema.Nullable
		isPlain := !slices.Contains([]string{"object", "array", ""}, schema.Type) && schema.Enum == nil
		if len(schema.Rules) > 0 && sameRule(schema.Rules[0], shorthand.ImmutableRule(name)) {
			needsMore[name] = needsMore[name] || !isAlwaysThere || !isPlain
		}
		for name, property := range schema.Properties {
			visit(property, name, isAlwaysThere && schema.Requires(name))
		}
		visit(schema.At(openapi.Path{openapi.Each}), "", false)
	}
	for _, crd := range project.CRDs {
		for _, root := range crd.Schemas {
			for name, property := range root.Properties {
				visit(property, name, name == "spec" && root.Requires(name))
			}
		}
	}
	return func(schema *yamldoc.Node) {
		for _, field := range specwrite.Fields(schema) {
			isImmutable := func(rule openapi.Rule) bool { return sameRule(rule, shorthand.ImmutableRule(field.Key)) }
			if !needsMore[field.Key] && field.Value.Get("type").String() != "duration" &&
				len(field.Value.Get("validations").Elements()) == 1 && takeLastRule(field.Value, isImmutable) {
				field.Value.Set("immutable", yamldoc.FromJSON(true))
			}
		}
	}
}

func sameRule(a, b openapi.Rule) bool { return reflect.DeepEqual(a, b) }

package fromcrd

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// unionKeys is in the order in which a spec is written, and so in that of the rules that they expand to.
var unionKeys = []string{"exactlyOneOf", "atMostOneOf", "atLeastOneOf"}

var unionMembers = regexp.MustCompile(` one of (.+) \w+ be set$`)

// setRules writes the CEL rules of a schema with the shape s. The last ones become unions if they are just what those expand to.
func setRules(node *yamldoc.Node, rules []any, s *shape) {
	for _, key := range slices.Backward(unionKeys) {
		var unions []any
		for len(rules) > 0 {
			members := union(key, rules[len(rules)-1], s)
			if members == nil {
				break
			}
			unions, rules = slices.Insert(unions, 0, any(jsonval.List(members))), rules[:len(rules)-1]
		}
		if len(unions) == 1 {
			node.Set(key, yamldoc.FromJSON(unions[0]))
		} else if len(unions) > 1 {
			node.Set(key, yamldoc.FromJSON(unions))
		}
	}
	if len(rules) == 0 {
		return
	}
	list := yamldoc.FromJSON(rules)
	for i, rule := range list.Items {
		if list.Items[i] = ordered(rule, spec.Rule); len(rule.Pairs) == 1 {
			list.Items[i] = rule.Get("rule")
		}
	}
	node.Set("validations", list)
}

// union returns the members of the union that expands to a rule, or nil.
func union(key string, rule any, s *shape) []string {
	match := unionMembers.FindStringSubmatch(jsonval.Get[string](rule, "message"))
	if match == nil {
		return nil
	}
	members := strings.Split(match[1], ", ")
	for i, name := range members {
		if f := s.field(name); f == nil || f.required || slices.Contains(members[:i], name) {
			return nil
		}
	}
	if expansion, ok := shorthand.UnionRule(key, members); !ok || len(members) < 2 || !jsonval.Equal(openapi.EncodeRule(expansion), rule) {
		return nil
	}
	return members
}

// isImmutable reports whether the one rule of a field of s is all that `immutable: true` would give it.
// That takes a scalar which is always there: any other value needs more rules, or another comparison.
func (p *plan) isImmutable(f property, s *shape) bool {
	if name, _ := builtin(f.keywords); !f.required || f.own["nullable"] != nil || f.size > 0 || f.element != nil || f.jsonType() == "object" ||
		f.jsonType() == "" || name == "duration" || f.keywords["enum"] != nil || p.named(f.shape) != nil || p.borrowed(f.use) != nil {
		return false
	}
	return jsonval.Equal(f.keywords[openapi.Validations], []any{openapi.EncodeRule(shorthand.ImmutableRule(f.name))}) && p.byShape[s] != nil && p.byShape[s].isAlwaysThere()
}

// isAlwaysThere reports whether only required fields lead to each use of an entry, from the root's spec.
func (e *entry) isAlwaysThere() bool {
	return !slices.ContainsFunc(e.sites, func(at site) bool {
		return !at.required || at.own["nullable"] != nil || len(at.parent.sites) == 0 && at.label != "Spec" || !at.parent.isAlwaysThere()
	})
}

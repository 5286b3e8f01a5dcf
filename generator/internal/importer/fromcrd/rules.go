package fromcrd

import (
	"reflect"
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

// setRules writes the CEL rules of a schema with the shape s.
// The last ones become unions if they are just what those expand to.
func setRules(node *yamldoc.Node, rules []openapi.Rule, s *shape) {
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
	list := &yamldoc.Node{Kind: yamldoc.Sequence}
	for _, rule := range rules {
		item := ordered(yamldoc.FromJSON(openapi.EncodeRule(rule)), spec.Rule)
		if len(item.Pairs) == 1 {
			item = item.Get("rule")
		}
		list.Items = append(list.Items, item)
	}
	node.Set("validations", list)
}

// union returns the members of the union that expands to a rule, or nil.
func union(key string, rule openapi.Rule, s *shape) []string {
	match := unionMembers.FindStringSubmatch(rule.Message)
	if match == nil {
		return nil
	}
	members := strings.Split(match[1], ", ")
	for i, name := range members {
		if f := s.field(name); f == nil || f.required || slices.Contains(members[:i], name) {
			return nil
		}
	}
	expansion, ok := shorthand.UnionRule(key, members)
	if !ok || len(members) < 2 || !sameRule(expansion, rule) {
		return nil
	}
	return members
}

// isImmutable reports whether the one rule of a field of s is all that `immutable: true` would give it.
// That takes a scalar which is always there: any other value needs more rules, or another comparison.
func (p *plan) isImmutable(f property, s *shape) bool {
	if !f.required || !slices.EqualFunc(f.keywords.Rules, []openapi.Rule{shorthand.ImmutableRule(f.name)}, sameRule) {
		return false
	}
	name, _ := builtin(f.keywords.JSON())
	isScalar := f.size == 0 && f.element == nil && f.keywords.Type != "object" && f.keywords.Type != ""
	isPlain := !f.own.Nullable && name != "duration" && f.keywords.Enum == nil
	isInline := p.named(f.shape) == nil && p.borrowed(f.use) == nil
	return isScalar && isPlain && isInline && p.byShape[s] != nil && p.byShape[s].isAlwaysThere()
}

func sameRule(a, b openapi.Rule) bool { return reflect.DeepEqual(a, b) }

// rulesBefore returns the rules that precede last, and false if rules does not end with last.
func rulesBefore(rules, last []openapi.Rule) ([]openapi.Rule, bool) {
	cut := len(rules) - len(last)
	if cut < 0 || !slices.EqualFunc(rules[cut:], last, sameRule) {
		return nil, false
	}
	return rules[:cut], true
}

// endsWithRules reports whether a use can refer to a type that has the rules last. Those follow the use's own.
func (u use) endsWithRules(last []openapi.Rule) bool {
	_, ok := rulesBefore(u.own.Rules, last)
	return ok
}

// isAlwaysThere reports whether only required fields lead to each use of an entry, from the root's spec.
func (e *entry) isAlwaysThere() bool {
	return !slices.ContainsFunc(e.occurrences, func(at occurrence) bool {
		isOutsideSpec := len(at.parent.occurrences) == 0 && at.label != "Spec"
		return !at.required || at.own.Nullable || isOutsideSpec || !at.parent.isAlwaysThere()
	})
}

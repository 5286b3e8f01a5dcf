package fromcrd

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// setRules writes the CEL rules of a schema.
// The last ones become unions if they are just what those expand to.
func setRules(node *yamldoc.Node, rules []openapi.Rule, u use) {
	s, isPatched := u.shape, u.ofUse.and(u.ofType).changes("validations")
	if !isPatched {
		rules = setDiscriminated(node, rules, s)
	}
	for _, key := range slices.Backward(shorthand.UnionKeys) {
		var unions []any
		for len(rules) > 0 && !isPatched {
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
	members := shorthand.UnionOf(key, rule)
	if slices.ContainsFunc(members, func(name string) bool { return s.field(name) == nil || s.field(name).required }) {
		return nil
	}
	return members
}

var memberMessage = regexp.MustCompile(`^(\S+) must be set when (\S+) is (.+), and only then$`)

// setDiscriminated writes the last rules as a `union` if they are just what one expands to, and returns the others.
func setDiscriminated(node *yamldoc.Node, rules []openapi.Rule, s *shape) []openapi.Rule {
	var discriminator *property
	members := yamldoc.NewMapping()
	for ; len(rules) > 0; rules = rules[:len(rules)-1] {
		match := memberMessage.FindStringSubmatch(rules[len(rules)-1].Message)
		if match == nil {
			break
		}
		member, field := s.field(match[1]), s.field(match[2])
		if member == nil || member.required || member.own.Default != nil || field == nil || cmp.Or(discriminator, field) != field {
			break
		}
		union := model.Union{Discriminator: model.Located[string]{Value: field.name}}
		var pairs []yamldoc.Pair
		for value := range strings.SplitSeq(match[3], " or ") {
			if slices.Contains(jsonval.Strings(field.keywords.Enum), value) && members.Get(value) == nil {
				union.Cases = append(union.Cases, model.UnionCase{Located: model.Located[string]{Value: value}, Member: member.name})
				pairs = append(pairs, yamldoc.Pair{Key: value, Value: yamldoc.FromJSON(member.name)})
			}
		}
		if expansion, ok := shorthand.MemberRule(union, member.name, !field.required); !ok || !sameRule(expansion, rules[len(rules)-1]) {
			break
		}
		discriminator, members.Pairs = field, append(pairs, members.Pairs...)
	}
	if discriminator != nil {
		node.Ensure("union").Set("discriminator", yamldoc.FromJSON(discriminator.name))
		node.Ensure("union").Set("members", members)
	}
	return rules
}

// setBounds writes the last rules of a duration or a quantity as bounds if they are just what those expand to, and
// returns the others.
func setBounds(node *yamldoc.Node, rules []openapi.Rule, isQuantity bool, keywords jsonval.Object) []openapi.Rule {
	self := "duration(self)"
	if isQuantity {
		self = shorthand.QuantityOfEither
	}
	for _, keyword := range []string{"maximum", "minimum"} {
		if len(rules) == 0 || cmp.Or(keywords["minimum"], keywords["maximum"], keywords["format"]) != nil {
			break
		}
		last := rules[len(rules)-1]
		if bound, ok := shorthand.BoundOf(last); ok && bound.Keyword == keyword && sameRule(shorthand.BoundRule(bound, self), last) {
			node.Set(keyword, yamldoc.FromJSON(bound.Limit))
			if bound.Exclusive {
				node.Set("exclusive"+naming.Exported(keyword), yamldoc.FromJSON(true))
			}
			rules = rules[:len(rules)-1]
		}
	}
	return rules
}

// isImmutable reports whether the one rule of a field of s is all that `immutable: true` would give it.
// That takes a scalar which is always there: any other value needs more rules, or another comparison.
func (p *plan) isImmutable(f property, s *shape) bool {
	if !f.required || f.ofType.with != nil || !slices.EqualFunc(f.keywords.Rules, []openapi.Rule{shorthand.ImmutableRule(f.name)}, sameRule) {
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

package breaking

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// validations reports the CEL rules that may refuse what the old ones allowed.
func (c *comparison) validations(s schemaPair) {
	for _, added := range s.after.Rules {
		same := func(old openapi.Rule) bool { return celRuleOf(old) == celRuleOf(added) }
		if slices.ContainsFunc(s.before.Rules, same) || c.cel.follows(added, s.before, s.after) {
			continue
		}
		declared := s.declaredRule(added)
		if bound, isBound := shorthand.BoundOf(added); isBound {
			c.boundByValue(s, bound, s.posOr(declared.Pos))
			continue
		}
		if declared.Origin == model.Discriminated && s.admitsOldValues(declared) {
			continue
		}
		switch pos := s.posOr(declared.Pos); {
		case declared.Origin == "immutable" || forbidsChange(added):
			c.immutability(s, pos, forbidsChange(added))
		case declared.Origin == "":
			c.reportAt(ruleAdded, s, pos, "rule %s was added or changed", formatValue(added.Rule))
		default:
			c.reportAt(unionAdded, s, pos, "%s was added or tightened", declared.Origin)
		}
	}
}

// boundByValue reports the bound of a duration or a quantity, unless an old one implies it.
func (c *comparison) boundByValue(s schemaPair, bound model.Bound, pos diag.Pos) {
	change := "was added"
	for _, rule := range s.before.Rules {
		if old, isBound := shorthand.BoundOf(rule); isBound && shorthand.Implies(old, bound) {
			return
		} else if isBound && old.Keyword == bound.Keyword {
			change = "was " + shorthand.BoundInWords(old)
		}
	}
	c.reportAt(boundTightened, s, pos, "the value must now be %s; the %s %s",
		shorthand.BoundInWords(bound), bound.Keyword, change)
}

// admitsOldValues reports whether the rule of a union's member differs only for values that the old enum did not have.
func (s schemaPair) admitsOldValues(rule model.Rule) bool {
	for _, union := range s.node.AllUnions() {
		i := slices.IndexFunc(union.Members, func(member model.Located[string]) bool { return member.Pos == rule.Pos })
		discriminator := s.before.Property(union.Discriminator.Value)
		if i < 0 || discriminator == nil || discriminator.Enum == nil {
			continue
		}
		member := union.Members[i].Value
		union.Cases = slices.DeleteFunc(slices.Clone(union.Cases), func(c model.UnionCase) bool {
			return !slices.Contains(jsonval.Strings(discriminator.Enum), c.Value)
		})
		if union.ValuesOf(member) == nil {
			return s.before.Property(member) == nil && !s.before.PreserveUnknown
		}
		was, _ := shorthand.MemberRule(union, member, !slices.Contains(s.before.Required, union.Discriminator.Value))
		return slices.ContainsFunc(s.before.Rules, func(old openapi.Rule) bool { return old.Rule == was.Rule })
	}
	return false
}

// declaredRule returns the model's rule that a rule of the CRD came from, or the zero value.
func (s schemaPair) declaredRule(rule openapi.Rule) model.Rule {
	if s.node != nil {
		for _, declared := range s.node.AllRules() {
			if declared.Rule == rule.Rule {
				return declared
			}
		}
	}
	return model.Rule{}
}

const (
	becameImmutable = "the value became immutable"
	presenceFixed   = "an immutable field inside it can no longer be set or unset"
)

// immutability reports a new rule of an immutable field. The field's own rule is seen first. The rules on its
// ancestors, which forbid setting or unsetting the field, are part of the same change and are not reported again.
func (c *comparison) immutability(s schemaPair, pos diag.Pos, isOwnRule bool) {
	switch {
	case s.immutable:
	case c.reportedBelow(findingKey{immutableAdded, pos, becameImmutable}, s):
	case c.reportedBelow(findingKey{immutableAdded, pos, presenceFixed}, s):
	case isOwnRule || s.node.IsImmutable():
		c.reportAt(immutableAdded, s, pos, becameImmutable)
	default:
		c.reportAt(immutableAdded, s, pos, presenceFixed)
	}
}

// forbidsChange recognises the rule with which a CRD usually says that a value is immutable.
func forbidsChange(rule openapi.Rule) bool {
	text := strings.Join(strings.Fields(rule.Rule), "")
	return text == "self==oldSelf" || text == "oldSelf==self"
}

// wasImmutable reports whether the old schema forbade any change of the value.
func (s schemaPair) wasImmutable() bool {
	return s.oldNode != nil && s.oldNode.IsImmutable() || slices.ContainsFunc(s.before.Rules, forbidsChange)
}

// reportedBelow reports whether a finding has been recorded at or below the path of a pair.
func (c *comparison) reportedBelow(key findingKey, s schemaPair) bool {
	f := c.index[key]
	return f != nil && slices.ContainsFunc(f.targets, func(other target) bool {
		return other.name == s.target.name && other.path.HasPrefix(s.target.path)
	})
}

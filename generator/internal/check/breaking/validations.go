package breaking

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// validations reports the CEL rules that may refuse what the old ones allowed.
func (c *comparison) validations(s site) {
	old := objects(s.before[openapi.Validations])
	for _, added := range objects(s.after[openapi.Validations]) {
		same := func(other jsonval.Object) bool {
			return jsonval.Equal(other["rule"], added["rule"]) && jsonval.Equal(other["optionalOldSelf"], added["optionalOldSelf"])
		}
		if slices.ContainsFunc(old, same) || c.cel.follows(added, old, s.before, s.after) {
			continue
		}
		var source model.Rule
		if s.node != nil {
			rules := s.node.AllRules()
			if i := slices.IndexFunc(rules, func(r model.Rule) bool { return openapi.EncodeRule(r.ValidationRule)["rule"] == added["rule"] }); i >= 0 {
				source = rules[i]
			}
		}
		switch pos := s.place(source.Pos); {
		case source.Origin == "immutable" || forbidsChange(added):
			c.immutability(s, pos, forbidsChange(added))
		case source.Origin == "":
			c.found(ruleAdded, s, pos, "rule %s was added or changed", show(added["rule"]))
		default:
			c.found(unionAdded, s, pos, "%s was added or tightened", source.Origin)
		}
	}
}

const (
	becameImmutable = "the value became immutable"
	presenceFixed   = "an immutable field inside it can no longer be set or unset"
)

// immutability reports a new rule of an immutable field. The field's own rule comes first, and those
// that guard its presence on its ancestors are the same change.
func (c *comparison) immutability(s site, pos diag.Pos, isOwnRule bool) {
	switch {
	case s.frozen, c.foundBelow(findingKey{immutableAdded, pos, becameImmutable}, s), c.foundBelow(findingKey{immutableAdded, pos, presenceFixed}, s):
	case isOwnRule || s.node.IsImmutable():
		c.found(immutableAdded, s, pos, becameImmutable)
	default:
		c.found(immutableAdded, s, pos, presenceFixed)
	}
}

// forbidsChange recognises the rule with which a CRD usually says that a value is immutable.
func forbidsChange(rule jsonval.Object) bool {
	text := strings.Join(strings.Fields(jsonval.Get[string](rule, "rule")), "")
	return text == "self==oldSelf" || text == "oldSelf==self"
}

// wasImmutable reports whether the old schema forbade any change of the value.
func (s site) wasImmutable() bool {
	return s.oldNode != nil && s.oldNode.IsImmutable() || slices.ContainsFunc(objects(s.before[openapi.Validations]), forbidsChange)
}

// foundBelow reports whether a finding has been made at or inside a site.
func (c *comparison) foundBelow(key findingKey, s site) bool {
	f := c.index[key]
	return f != nil && slices.ContainsFunc(f.subjects, func(other subject) bool {
		rest, inside := strings.CutPrefix(other.name, s.subject().name)
		return inside && (rest == "" || strings.ContainsAny(rest[:1], " .["))
	})
}

// presence says whether a field is set in the objects that were valid before, once the new defaults are applied.
type presence uint8

const (
	either presence = iota
	present
	absent
)

// presenceOf judges the field at a path below two schemas, given that its parent is set.
func presenceOf(before, after jsonval.Object, path []string) presence {
	var (
		state = either
		// filled is the default that a new field on the path gets.
		filled any
	)
	for _, name := range path {
		oldParent := before
		before, after, filled = property(before, name), property(after, name), jsonval.Get[any](filled, name)
		if before == nil && filled == nil {
			filled = after["default"]
		}
		switch {
		case after == nil || after["nullable"] == true && before != nil || before == nil && preserves(oldParent):
			return either
		case filled != nil || after["default"] != nil || slices.Contains(jsonval.Strings(oldParent["required"]), name):
			state = present
		case before == nil:
			state = absent
		default:
			state = either
		}
	}
	return state
}

package shorthand

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// ImmutableRule returns the rule against changing a value that Go does not reformat.
func ImmutableRule(subject string) openapi.Rule {
	return openapi.Rule{Rule: "self == oldSelf", Message: subject + " is immutable"}
}

// UnionRule returns the rule that a union of typed properties stands for, and false if CEL cannot refer to their names.
func UnionRule(keyword string, names []string) (openapi.Rule, bool) {
	var present, counts []string
	for _, name := range names {
		escaped, ok := apiservercel.Escape(name)
		if !ok {
			return openapi.Rule{}, false
		}
		present, counts = append(present, "has(self."+escaped+")"), append(counts, "(has(self."+escaped+") ? 1 : 0)")
	}
	list := strings.Join(names, ", ")
	switch keyword {
	case "exactlyOneOf":
		return openapi.Rule{Rule: strings.Join(counts, " + ") + " == 1",
			Message: "exactly one of " + list + " must be set"}, true
	case "atMostOneOf":
		return openapi.Rule{Rule: strings.Join(counts, " + ") + " <= 1", Message: "at most one of " + list + " may be set"},
			true
	}
	return openapi.Rule{Rule: strings.Join(present, " || "), Message: "at least one of " + list + " must be set"}, true
}

// MemberRule returns the rule that ties a member of a union to its discriminator, and false if CEL cannot refer to
// their names. optional is set if the discriminator may be absent.
func MemberRule(union model.Union, member string, optional bool) (openapi.Rule, bool) {
	name, ok := apiservercel.Escape(member)
	discriminator, isVisible := apiservercel.Escape(union.Discriminator.Value)
	values := union.ValuesOf(member)
	var tests []string
	for _, value := range values {
		tests = append(tests, "self."+discriminator+" == "+celString(value))
	}
	selected := strings.Join(tests, " || ")
	if optional && len(tests) > 1 {
		selected = "(" + selected + ")"
	}
	if optional {
		selected = "has(self." + discriminator + ") && " + selected
	}
	message := fmt.Sprintf("%s must be set when %s is %s, and only then",
		member, union.Discriminator.Value, strings.Join(values, " or "))
	return openapi.Rule{
		Rule: "has(self." + name + ") == (" + selected + ")", Message: strings.Join(strings.Fields(message), " "),
	}, ok && isVisible
}

// celString quotes text. Single quotes read better in YAML, where they will do.
func celString(text string) string {
	quoted := strconv.Quote(text)
	if strings.ContainsAny(quoted, `\'`) {
		return quoted
	}
	return "'" + text + "'"
}

// UnionKeys is in the order in which a spec is written, and so in that of the rules that they expand to.
var UnionKeys = []string{"exactlyOneOf", "atMostOneOf", "atLeastOneOf"}

var unionMembers = regexp.MustCompile(` one of (.+) \w+ be set$`)

// UnionOf returns the members of the union that expands to a rule, or nil.
func UnionOf(key string, rule openapi.Rule) []string {
	match := unionMembers.FindStringSubmatch(rule.Message)
	if match == nil {
		return nil
	}
	members := strings.Split(match[1], ", ")
	expansion, ok := UnionRule(key, members)
	distinct := len(slices.Compact(slices.Sorted(slices.Values(members))))
	if !ok || distinct < max(len(members), 2) || !reflect.DeepEqual(expansion, rule) {
		return nil
	}
	return members
}

package shorthand

import (
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/generator/internal/openapi"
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

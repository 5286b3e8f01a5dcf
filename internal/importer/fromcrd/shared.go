package fromcrd

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// sharedKeywords returns what all uses agree on. A default and nullable are about a field, so they stay there.
// before is the same type in the previous version, or nil.
func (e *entry) sharedKeywords(before *entry) *openapi.Schema {
	first := e.occurrences[0].own
	shared := first.Clone()
	shared.Default, shared.Nullable = nil, false
	for keyword, value := range first.Keywords() {
		differs := func(at occurrence) bool {
			return !jsonval.Equal(at.own.Keyword(keyword), value)
		}
		if slices.ContainsFunc(e.occurrences, differs) {
			_ = shared.SetKeyword(keyword, nil) // Removing cannot fail.
		}
	}
	if shared.Rules = e.sharedRules(); len(shared.Rules) == 0 {
		shared.Rules = nil
	}
	shared.Description = cmp.Or(e.sharedDescription(), shared.Description)
	if before != nil && !slices.ContainsFunc(e.occurrences, func(at occurrence) bool { return at.own.Description == "" }) {
		// Moving a text between the type and its uses would show as a change of the version.
		shared.Description = before.shared.Description
	}
	return shared
}

// sharedRules returns the rules that all uses end with.
func (e *entry) sharedRules() []openapi.Rule {
	rules := e.occurrences[0].own.Rules
	for _, at := range e.occurrences {
		// `with` replaces only the rules that stand beside it.
		if at.ofUse.Changes("validations") {
			return nil
		}
		for !at.endsWithRules(rules) {
			rules = rules[1:]
		}
	}
	return rules
}

// sharedDescription prefers the text that is about the type, then one that most uses have.
// It returns none if a use has none, which would then have to take it back.
func (e *entry) sharedDescription() string {
	counts, best := map[string]int{}, ""
	for _, at := range e.occurrences {
		text := at.own.Description
		if text == "" {
			return ""
		}
		counts[text]++
		namesType := commentSubject(text) == e.name
		if at.isElement && (e.isStruct() || namesType) || namesType && at.label != e.name {
			counts[text] += len(e.occurrences)
		}
		if counts[text] > max(counts[best], 1, len(e.occurrences)/2) {
			best = text
		}
	}
	return best
}

// rulesBefore returns the rules that precede last, and false if rules does not end with last.
func rulesBefore(rules, last []openapi.Rule) ([]openapi.Rule, bool) {
	cut := len(rules) - len(last)
	if cut < 0 || !slices.EqualFunc(rules[cut:], last, func(a, b openapi.Rule) bool { return reflect.DeepEqual(a, b) }) {
		return nil, false
	}
	return rules[:cut], true
}

// endsWithRules reports whether a use can refer to a type that has the rules last. Those follow the use's own.
func (u use) endsWithRules(last []openapi.Rule) bool {
	_, ok := rulesBefore(u.own.Rules, last)
	return ok
}

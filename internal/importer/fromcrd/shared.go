package fromcrd

import (
	"cmp"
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
		if at.ofUse.changes("validations") {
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

package fromcrd

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// sharedKeywords returns what all uses agree on. A default and nullable are about a field, so they stay there.
// before is the same type in the previous version, or nil.
func (e *entry) sharedKeywords(before *entry) jsonval.Object {
	shared := merged(e.sites[0].own)
	maps.DeleteFunc(shared, func(keyword string, value any) bool {
		return keyword == "default" || keyword == "nullable" ||
			slices.ContainsFunc(e.sites, func(at site) bool { return !jsonval.Equal(at.own[keyword], value) })
	})
	if rules := e.sharedRules(); len(rules) > 0 {
		shared[openapi.Validations] = rules
	}
	if description := e.sharedDescription(); description != "" {
		shared["description"] = description
	}
	if before != nil && !slices.ContainsFunc(e.sites, func(at site) bool { return at.description() == "" }) {
		// Moving a text between the type and its uses would show as a change of the version.
		if delete(shared, "description"); before.shared["description"] != nil {
			shared["description"] = before.shared["description"]
		}
	}
	return shared
}

// sharedRules returns the rules that all uses end with, since those of a type follow those of its use.
func (e *entry) sharedRules() []any {
	rules := jsonval.Get[[]any](e.sites[0].own, openapi.Validations)
	for _, at := range e.sites {
		for _, ok := rulesBefore(at.own, rules); !ok; _, ok = rulesBefore(at.own, rules) {
			rules = rules[1:]
		}
	}
	return rules
}

// rulesBefore returns the rules of a use that precede last, and false if its rules do not end with those.
func rulesBefore(own jsonval.Object, last []any) ([]any, bool) {
	rules := jsonval.Get[[]any](own, openapi.Validations)
	cut := len(rules) - len(last)
	if cut < 0 || !slices.EqualFunc(rules[cut:], last, jsonval.Equal) {
		return nil, false
	}
	return rules[:cut], true
}

// sharedDescription prefers the text that is about the type, then one that most uses have.
// It returns none if a use has none, which would then have to take it back.
func (e *entry) sharedDescription() string {
	counts, best := map[string]int{}, ""
	for _, at := range e.sites {
		text := at.description()
		if text == "" {
			return ""
		}
		if counts[text]++; at.isElement && (e.isStruct() || commentSubject(text) == e.name) || commentSubject(text) == e.name && at.label != e.name {
			counts[text] += len(e.sites)
		}
		if counts[text] > max(counts[best], 1, len(e.sites)/2) {
			best = text
		}
	}
	return best
}

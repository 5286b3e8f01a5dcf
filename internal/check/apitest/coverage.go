package apitest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/check/resources"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
)

// coverage tells which constraints of a CRD refused a write.
type coverage struct {
	// tagged validates with rules whose messages are their tags, since a message may be shared or computed.
	tagged *server.Validator
	// uses has the constraints by version and path.
	uses map[[2]string][]keyedUse
}

type keyedUse struct {
	constraintKey
	use
}

func tagOf(rule string) string { return fmt.Sprintf("rule %x", sha256.Sum256([]byte(rule))) }

func (s *subject) loadCoverage() *coverage {
	if s.coverage != nil {
		return s.coverage
	}
	tagged := *s.CRD.CRD
	tagged.Schemas = map[string]*openapi.Schema{}
	s.coverage = &coverage{uses: map[[2]string][]keyedUse{}}
	for _, kind := range s.Resource.Versions {
		tagged.Schemas[kind.Version()] = s.Schemas[kind.Version()].Transform(func(schema *openapi.Schema) {
			schema.Rules = slices.Clone(schema.Rules)
			for i, rule := range schema.Rules {
				schema.Rules[i] = openapi.Rule{Rule: rule.Rule, Message: tagOf(rule.Rule), OptionalOldSelf: rule.OptionalOldSelf}
			}
		})
		s.eachUse(kind, func(key constraintKey, u use) {
			at := [2]string{kind.Version(), u.path.String()}
			s.coverage.uses[at] = append(s.coverage.uses[at], keyedUse{key, u})
		})
	}
	s.coverage.tagged = server.NewValidator(&tagged, s.Target)
	return s.coverage
}

// refusingConstraints returns the constraints that refuse a write, and the number of problems that it has.
func (w write) refusingConstraints() (keys []constraintKey, problems int) {
	c, version := w.subject.loadCoverage(), w.version()
	found := w.verb.Send(c.tagged, w.sent, w.old).Problems
	for _, problem := range found {
		steps, missing := resources.Steps(w.sent, problem.Path)
		var path openapi.Path
		schema := w.subject.Schemas[version]
		for _, step := range steps {
			if schema.Property(step) == nil {
				step = openapi.Each
			}
			path, schema = path.Child(step), cmp.Or(schema.Property(step), schema.Element())
		}
		for _, u := range c.uses[[2]string{version, path.String()}] {
			isSameSort := (u.rule != nil) == (problem.Code == server.BrokenRule)
			if u.name == missing && isSameSort && strings.Contains(problem.Message, u.messagePart) {
				keys = append(keys, u.constraintKey)
			}
		}
	}
	return keys, len(found)
}

// Uncovered returns, in the order of the spec, the constraints that no passing test has seen refuse a value,
// and the moves that none has seen convert one. It also counts all of those in the served versions.
func (r *Runner) Uncovered() (uncovered []Constraint, total int) {
	uses := map[constraintKey][]use{}
	for _, s := range r.subjects {
		for _, kind := range slices.Backward(s.Resource.Versions) {
			if kind.Served {
				s.eachUse(kind, func(key constraintKey, u use) { uses[key] = append(uses[key], u) })
			}
		}
		s.eachMove(func(key constraintKey, u use) { uses[key] = append(uses[key], u) })
	}
	total = len(uses)
	maps.DeleteFunc(uses, func(key constraintKey, at []use) bool {
		return key.keyword == movedKeyword && slices.ContainsFunc(at, func(move use) bool {
			return slices.ContainsFunc(r.crossings, func(c crossing) bool { return c.shows(move) })
		})
	})
	for _, w := range r.refusals {
		keys, _ := w.refusingConstraints()
		for _, key := range keys {
			delete(uses, key)
		}
	}
	for key, at := range uses {
		// The shortest path gives the simplest test.
		slices.SortStableFunc(at, func(a, b use) int { return len(a.path) - len(b.path) })
		if key.keyword == "immutable" {
			slices.Reverse(at)
		}
		uncovered = append(uncovered, Constraint{key.pos, key.keyword, at})
	}
	slices.SortFunc(uncovered, func(a, b Constraint) int {
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Keyword, b.Keyword))
	})
	return uncovered, total
}

// Report warns of each constraint. searched is set if Suggest has found no test for them.
func Report(uncovered []Constraint, searched bool, diags *diag.List) {
	for _, c := range uncovered {
		if c.Keyword == movedKeyword {
			diags.Warnf(c.Pos, Uncovered, "no test has seen this convert a value: %s", c.describe()).
				WithHint("add a test that writes the field in one version, and has it under `stored` in the other")
			continue
		}
		hint := "add a test with `refused`; `kindsmith test --suggest` may write it"
		if searched {
			hint = "found no value that it refuses: write this test yourself, or remove what can refuse nothing"
		}
		diags.Warnf(c.Pos, Uncovered, "no test has seen this refuse a value: %s", c.describe()).WithHint("%s", hint)
	}
}

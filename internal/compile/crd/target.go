package crd

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
)

// checkTarget reports what the target release refuses or drops, of a CRD that the built-in release accepts.
func (c *check) checkTarget(problems field.ErrorList) {
	for _, problem := range unexplained(problems) {
		at := locate(c.Resource, problem.Field)
		if at.rule != nil && at.rule.Origin != "" {
			c.report(problem, at)
			continue
		}
		first := c.firstToAccept(problem.Field)
		if detail, _, _ := strings.Cut(problem.Detail, "\n"); problem.Type == field.ErrorTypeInvalid {
			c.diags.Errorf(at.pos, diag.NeedsRelease, "%s needs Kubernetes %s, and on %s: %s", at.describe(), first, c.Target, detail).
				WithHint("rewrite the rule, or raise `kubernetes` to %q", first)
		} else if at.rule != nil {
			c.diags.Errorf(at.pos, diag.CELCost, "%s costs too much on Kubernetes %s: %s", at.describe(), c.Target, detail).
				WithHint("%s; from %s on it fits as it is", costHint(at), first)
		} else {
			c.diags.Errorf(at.pos, diag.CELCost, "the rules together cost too much on Kubernetes %s: %s", c.Target, detail).
				WithHint("bound the lists, maps and strings that they read; from %s on they fit as they are", first)
		}
	}
	for _, kind := range c.Resource.Versions {
		if len(kind.SelectableFields) > 0 {
			c.warnIgnored(kind.KeyPos["selectableFields"], "drops selectableFields", release.SelectableFields)
		}
		kind.Type.Schema.Reach(map[*model.Schema]bool{}, c.checkIgnored)
	}
}

// firstToAccept returns the first release after the target that has no error at a path.
func (c *check) firstToAccept(path string) release.Release {
	if c.laterProblems == nil {
		c.laterProblems = map[release.Release]field.ErrorList{}
	}
	later := c.Target + 1
	for ; later.IsOld(); later++ {
		if _, known := c.laterProblems[later]; !known {
			c.laterProblems[later] = server.ValidateRules(c.CRD.CRD, later)
		}
		if !slices.ContainsFunc(c.laterProblems[later], func(e *field.Error) bool { return e.Field == path }) {
			break
		}
	}
	return later
}

func (c *check) checkIgnored(s *model.Schema) {
	// Guards stand in for the formats of numbers.
	format := s.Keywords["format"]
	if name, _ := format.Value.(string); release.Formats[name] == release.NameFormats {
		c.warnIgnored(format.Pos, "ignores the format "+name, release.NameFormats)
	}
	for _, rule := range s.Rules {
		if rule.OptionalOldSelf != nil && *rule.OptionalOldSelf {
			c.warnIgnored(rule.Pos, "drops optionalOldSelf", release.OptionalOldSelf)
		}
	}
}

func (c *check) warnIgnored(pos diag.Pos, what string, feature release.Feature) {
	if !c.Target.Has(feature) && pos.File != "" {
		c.diags.Warnf(pos, diag.IgnoredByRelease, "Kubernetes %s %s; the first release that has it is %s", c.Target, what, feature.Since()).
			WithHint("raise `kubernetes` to %q, or waive this if older clusters can do without", feature.Since())
	}
}

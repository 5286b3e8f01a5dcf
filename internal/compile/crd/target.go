package crd

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
)

// checkTarget reports what the target release refuses or drops, of a CRD that the built-in release accepts.
func (c *check) checkTarget() {
	for _, err := range withoutConsequences(c.errorsOn(c.Target)) {
		if at := locate(c.CRD, err.Field); at.isShorthandRule() {
			c.reportRefusal(err, at)
		} else {
			c.reportTargetRefusal(err, at)
		}
	}
	for _, kind := range c.Resource.Versions {
		if len(kind.SelectableFields) > 0 {
			c.warnIgnored(kind.KeyPos["selectableFields"], "drops selectableFields", release.SelectableFields)
		}
		kind.Type.Schema.Reach(map[*model.Schema]bool{}, c.checkIgnored)
	}
}

// reportTargetRefusal reports an error of the target release, and names the first release that does not have it.
func (c *check) reportTargetRefusal(err *field.Error, at schemaLocation) {
	first := c.firstToAccept(err.Field)
	detail, _, _ := strings.Cut(err.Detail, "\n")
	switch {
	case err.Type == field.ErrorTypeInvalid:
		c.diags.Errorf(at.pos, diag.NeedsRelease,
			"%s needs Kubernetes %s, and on %s: %s", at.describe(), first, c.Target, detail).
			WithHint("rewrite the rule, or raise `kubernetes` to %q", first).
			WithCRDHint("rewrite the rule, or support only Kubernetes %s and later", first)
	case at.rule != nil:
		c.diags.Errorf(at.pos, diag.CELCost, "%s costs too much on Kubernetes %s: %s", at.describe(), c.Target, detail).
			WithHint("%s; from %s on it fits as it is", costHint(at), first)
	default:
		c.diags.Errorf(at.pos, diag.CELCost, "the rules together cost too much on Kubernetes %s: %s", c.Target, detail).
			WithHint("bound the lists, maps and strings that they read; from %s on they fit as they are", first)
	}
}

// firstToAccept returns the first release after the target that has no error at a path.
func (c *check) firstToAccept(path string) release.Release {
	isAtPath := func(err *field.Error) bool { return err.Field == path }
	later := c.Target + 1
	for later.IsOld() && slices.ContainsFunc(c.errorsOn(later), isAtPath) {
		later++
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
		c.diags.Warnf(pos, diag.IgnoredByRelease,
			"Kubernetes %s %s; the first release that has it is %s", c.Target, what, feature.Since()).
			WithHint("raise `kubernetes` to %q, or waive this if older clusters can do without", feature.Since()).
			WithCRDHint("the CRD installs there, so make sure that the API works without it")
	}
}

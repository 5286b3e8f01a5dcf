// Package lint checks a spec against the Kubernetes API conventions. It takes a compiled project, and gives warnings.
// It reads the model, not the CRDs, because it reports only what the spec's author wrote.
package lint

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// all stands for every rule in check.enable and check.disable.
const all = "all"

// Run adds the findings of the enabled rules to p.Diags. p can be checked.
func Run(p *compile.Project) {
	for _, r := range enabled(p.API.Check, p.Diags) {
		r.check(p.API, func(pos diag.Pos, format string, args ...any) {
			// What a spec takes from another Go package has no line in it, and is not its author's to change.
			if _, inSpec := p.Sources[pos.File]; inSpec {
				p.Diags.Warnf(pos, r.code, format, args...).WithHint("%s", r.advice).WithCRDHint("%s", r.crdAdvice)
			}
		})
	}
}

// enabled applies the spec's settings to the default set.
// A rule's own name wins over `all`, and `disable` over `enable`.
func enabled(settings model.Check, diags *diag.List) []*rule {
	enable, disable := ruleNames(settings.Enable, diags), ruleNames(settings.Disable, diags)
	return slices.DeleteFunc(slices.Clone(rules), func(r *rule) bool {
		for _, name := range []string{string(r.code), all} {
			if disable[name] || enable[name] {
				return disable[name]
			}
		}
		return r.optIn
	})
}

func ruleNames(listed []model.Located[string], diags *diag.List) map[string]bool {
	known := []string{all}
	for _, r := range rules {
		known = append(known, string(r.code))
	}
	names := map[string]bool{}
	for _, name := range listed {
		names[name.Value] = true
		if slices.Contains(known, name.Value) {
			continue
		}
		d := diags.Errorf(name.Pos, diag.InvalidValue, "%q is not a lint rule", name.Value)
		if other, isCode := diag.Explain(diag.Code(name.Value)); isCode && other.Area.Waivable() {
			d.WithHint("it is always checked: `waive: [%s]` accepts its findings", name.Value)
		} else {
			d.WithHint("the rules are %s", strings.Join(known[1:], ", ")).Suggest(name.Value, known)
		}
	}
	return names
}

// Package breaking finds the changes to an API that break its users. It takes a baseline (a git ref, a spec or CRDs)
// and a compiled project, and gives diagnostics.
//
// It compares the CRDs, not the specs, so that named types need no special case and a baseline needs no spec.
// The model gives each finding its position in the spec, and describes the Go API.
package breaking

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
)

// Baseline is the earlier state of an API.
type Baseline struct {
	// CRDs are normalized.
	CRDs []*openapi.CRD
	// API is nil where there are only CRDs.
	API *model.API
	// Note tells the user what is left out of the comparison, if anything.
	Note string
}

// Empty reports whether there is nothing to compare with.
func (b *Baseline) Empty() bool { return len(b.CRDs) == 0 && b.API == nil }

// Compare adds to p.Diags what breaks the users of old. p has no errors.
func Compare(old *Baseline, p *compile.Project) {
	c := &comparison{
		project:           p,
		old:               old,
		cel:               newCELProver(),
		index:             map[findingKey]*finding{},
		explainedFields:   map[*model.Field]bool{},
		explainedPointers: map[*model.Field]bool{},
		explainedSchemas:  map[*model.Schema]bool{},
	}
	for _, before := range old.CRDs {
		c.resource(before)
	}
	if old.API != nil {
		c.goAPI()
	}
	for _, f := range c.findings {
		p.Diags.Add(f.diagnostic())
	}
}

type comparison struct {
	project  *compile.Project
	old      *Baseline
	cel      *celProver
	findings []*finding
	index    map[findingKey]*finding
	// These hold the parts of the old model whose change in Go follows from a finding about the CRD,
	// and so is not reported again.
	explainedFields, explainedPointers map[*model.Field]bool
	explainedSchemas                   map[*model.Schema]bool
}

// target is what a finding is about: a group, a kind, a version, a Go name, or a path in a version's schema.
type target struct {
	name  string
	path  openapi.Path
	alpha bool
}

func (t target) String() string {
	if len(t.path) == 0 {
		return t.name
	}
	return t.name + " " + t.path.String()
}

// findingKey is one change to the spec, which may show in many places of the API.
type findingKey struct {
	rule    *rule
	pos     diag.Pos
	message string
}

type finding struct {
	findingKey
	targets []target
	// harmless is set where the server still accepts all that it did.
	harmless bool
}

// report records a finding. A line that several versions or uses share is reported once.
func (c *comparison) report(r *rule, pos diag.Pos, about target, format string, args ...any) *finding {
	key := findingKey{r, pos.Or(specStart(c.project)), fmt.Sprintf(format, args...)}
	f := c.index[key]
	if f == nil {
		f = &finding{findingKey: key}
		c.index[key] = f
		c.findings = append(c.findings, f)
	}
	f.targets = append(f.targets, about)
	return f
}

func (f *finding) diagnostic() diag.Diagnostic {
	first := max(0, slices.IndexFunc(f.targets, func(s target) bool { return !s.alpha }))
	main := f.targets[first]
	message := main.String() + ": " + f.message
	d := diag.Diagnostic{Pos: f.pos, Severity: diag.Error, Code: f.rule.code, Message: message}
	if f.rule.warnOnly || f.harmless || main.alpha {
		d.Severity = diag.Warning
	}
	hints := []string{"this breaks " + f.rule.breaks, f.rule.advice}
	if f.harmless {
		hints[0] = "this breaks only tools that check manifests without applying defaults"
	}
	if main.alpha && !f.rule.warnOnly {
		hints[1] = "an alpha version may break, so this is a warning"
	}
	var others []string
	for _, other := range f.targets {
		if other.String() != main.String() {
			others = append(others, other.String())
		}
	}
	if len(others) > 0 {
		hints = append(hints, "also in "+joinFew(others))
	}
	d.Hint = strings.Join(hints, "\n")
	return d
}

// specStart is the position of findings about something that is no longer in the spec.
func specStart(p *compile.Project) diag.Pos { return p.Spec.Documents[0].Node.Pos }

var alphaVersion = regexp.MustCompile(`^v\d+alpha\d*$`)

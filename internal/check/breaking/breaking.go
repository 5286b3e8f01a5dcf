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

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Baseline is the earlier state of an API.
type Baseline struct {
	// CRDs are normalized.
	CRDs []*openapi.CRD
	// API is nil where there are only CRDs.
	API *model.API
	// Note tells the user what is left out of the comparison, if anything.
	Note string
	// Compile, if not nil, returns the baseline of plain CRDs as a project, with the warnings that they had then.
	Compile func() *compile.Project

	// project is what API and CRDs come from, and committed the CRDs that were stored beside its spec.
	project   *compile.Project
	committed []*openapi.CRD
	// earlier, if not nil, returns the CRDs of the commits before the baseline that changed what is stored.
	earlier func() []*openapi.CRD
	// positions has the place of each plain CRD that is gone, by its name.
	positions map[string]diag.Pos
}

// Empty reports whether there is nothing to compare with.
func (b *Baseline) Empty() bool { return len(b.CRDs) == 0 && b.API == nil }

// Compare adds to p.Diags what breaks the users of old. p can be checked.
// It compares each set of CRDs with its earlier self or, if gates is not nil, the CRDs under those gates.
func Compare(old *Baseline, p *compile.Project, gates []string) {
	c := &comparison{
		project:           p,
		old:               old,
		cel:               newCELProver(),
		index:             map[findingKey]*finding{},
		explainedFields:   map[*model.Field]bool{},
		explainedPointers: map[*model.Field]bool{},
		explainedSchemas:  map[*model.Schema]bool{},
	}
	c.resources()
	pairs := setPairs(old, p, gates)
	if pairs != nil {
		// No cluster has the CRDs with everything in them. They only explain what changed in Go.
		c.findings, c.index = nil, map[findingKey]*finding{}
	}
	if old.API != nil {
		c.goAPI()
		c.protobuf()
	}
	for _, pair := range pairs {
		c.old, c.project, c.set = pair.old, pair.project, pair.name
		c.resources()
	}
	for _, f := range c.findings {
		p.Diags.Add(f.diagnostic())
	}
}

func (c *comparison) resources() {
	for _, before := range c.old.CRDs {
		c.resource(before)
	}
}

type comparison struct {
	// set names the set of CRDs that is being compared, where there are several.
	set      string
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
	name string
	path openapi.Path
	// mayBreak is what comparison.mayBreak says of it.
	mayBreak bool
	// resource has the group, the kind and the version, for waivers.
	resource diag.Subject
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
	// removed is the name of the field that the targets have lost, if any.
	removed string
	sets    []string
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
	isSame := func(other target) bool { return other.String() == about.String() }
	if c.set == "" || !slices.ContainsFunc(f.targets, isSame) {
		f.targets = append(f.targets, about)
	}
	if c.set != "" && !slices.Contains(f.sets, c.set) {
		f.sets = append(f.sets, c.set)
	}
	return f
}

func (f *finding) diagnostic() diag.Diagnostic {
	first := max(0, slices.IndexFunc(f.targets, func(s target) bool { return !s.mayBreak }))
	main := f.targets[first]
	message := main.String() + ": " + f.message
	d := diag.Diagnostic{Pos: f.pos, Severity: diag.Error, Code: f.rule.code, Message: message}
	if f.rule.warnOnly || f.harmless || main.mayBreak && !f.rule.fatal {
		d.Severity = diag.Warning
	}
	hints := []string{"this breaks " + f.rule.breaks, f.rule.advice}
	if f.harmless {
		hints[0] = "this breaks only tools that check manifests without applying defaults"
	}
	if main.mayBreak && !f.rule.warnOnly && !f.rule.fatal {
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
	if f.sets != nil {
		hints = append(hints, "in the CRDs of "+joinFew(f.sets))
	}
	d.Hint, d.Subject = strings.Join(hints, "\n"), f.subject()
	if advice := crdAdvice[f.rule]; advice != "" {
		d.CRDHint = strings.Replace(d.Hint, f.rule.advice, advice, 1)
	}
	return d
}

// subject returns what all targets of a finding lie in. They are several where a YAML alias repeats a line.
func (f *finding) subject() diag.Subject {
	subject, path := f.targets[0].resource, f.targets[0].path
	for _, other := range f.targets {
		if other.resource.Version != subject.Version {
			subject.Version = ""
		}
		for !other.path.HasPrefix(path) {
			path = path[:len(path)-1]
		}
	}
	if f.removed != "" && len(path) == len(f.targets[0].path) {
		path = path.Child(f.removed)
	}
	subject.Path = path.String()
	return subject
}

// specStart is the position of findings about something that is no longer in the spec.
func specStart(p *compile.Project) diag.Pos { return p.Spec.Documents[0].Node.Pos }

var alphaVersion = regexp.MustCompile(`^v\d+alpha\d*$`)

// mayBreak reports whether a change to a version of a kind is only a warning. Many APIs have users and never leave
// alpha, so an alpha version may break only while they have a later stage to go to. now is nil for a removed kind.
func (c *comparison) mayBreak(now *model.Resource, version string) bool {
	isLaterStage := func(k *model.Kind) bool { return k.Served && !alphaVersion.MatchString(k.Version()) }
	return alphaVersion.MatchString(version) &&
		(c.project.API.Check.AlphaMayBreak || now != nil && slices.ContainsFunc(now.Versions, isLaterStage))
}

// Package breaking finds the changes to an API that break its users.
//
// The wire format is compared on expanded CRDs, so that lists, maps, named types and CRDs without a spec are all alike.
// The model only says where in the spec a finding stands, and what the Go API is.
package breaking

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// Baseline is the earlier state of an API.
type Baseline struct {
	// CRDs are normalized.
	CRDs []jsonval.Object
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
		project: p, old: old, index: map[findingKey]*finding{}, cel: newCELJudge(),
		toldFields: map[*model.Field]bool{}, toldPointers: map[*model.Field]bool{}, toldSchemas: map[*model.Schema]bool{},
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
	cel      *celJudge
	findings []*finding
	index    map[findingKey]*finding
	// These have the parts of the old model whose change in Go follows from a finding on the wire.
	toldFields, toldPointers map[*model.Field]bool
	toldSchemas              map[*model.Schema]bool
}

// subject is what a finding is about.
type subject struct {
	name  string
	alpha bool
}

// findingKey is one change to the spec, which may show in many places of the API.
type findingKey struct {
	rule *rule
	pos  diag.Pos
	what string
}

type finding struct {
	findingKey
	subjects []subject
	// harmless is set where the server still accepts all that it did.
	harmless bool
}

// report records a finding. A line that several versions or uses share is reported once.
func (c *comparison) report(r *rule, pos diag.Pos, about subject, format string, args ...any) *finding {
	key := findingKey{r, pos.Or(specStart(c.project)), fmt.Sprintf(format, args...)}
	f := c.index[key]
	if f == nil {
		f = &finding{findingKey: key}
		c.index[key] = f
		c.findings = append(c.findings, f)
	}
	f.subjects = append(f.subjects, about)
	return f
}

func (f *finding) diagnostic() diag.Diagnostic {
	first := max(0, slices.IndexFunc(f.subjects, func(s subject) bool { return !s.alpha }))
	main := f.subjects[first]
	d := diag.Diagnostic{Pos: f.pos, Severity: diag.Error, Code: f.rule.code, Message: main.name + ": " + f.what}
	if f.rule.mild || f.harmless || main.alpha {
		d.Severity = diag.Warning
	}
	hints := []string{"this breaks " + f.rule.breaks, f.rule.advice}
	if f.harmless {
		hints[0] = "this breaks only tools that check manifests without applying defaults"
	}
	if main.alpha && !f.rule.mild {
		hints[1] = "an alpha version may break, so this is a warning"
	}
	var others []string
	for _, other := range f.subjects {
		if other != main {
			others = append(others, other.name)
		}
	}
	if len(others) > 0 {
		hints = append(hints, "also in "+abridge(others))
	}
	d.Hint = strings.Join(hints, "\n")
	return d
}

// specStart is where findings stand whose subject is no longer in the spec.
func specStart(p *compile.Project) diag.Pos { return p.Spec.Documents[0].Node.Pos }

var alphaVersion = regexp.MustCompile(`^v\d+alpha\d*$`)

// abridge joins the first few of a list.
func abridge(items []string) string {
	const shown = 3
	if len(items) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}

// show writes a JSON value short enough for a message.
func show(value any) string {
	const longest = 80
	text := []rune(jsonval.Text(value))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// change says in words what happened to a key, whose value is nil where it is absent.
func change(key string, before, after any) string {
	switch {
	case before == nil:
		return fmt.Sprintf("%s %s was added", key, show(after))
	case after == nil:
		return fmt.Sprintf("%s %s was removed", key, show(before))
	}
	return fmt.Sprintf("%s changed from %s to %s", key, show(before), show(after))
}

// missing returns the items of from that are not in other.
func missing(from, other []string) []string {
	present := make(map[string]bool, len(other))
	for _, item := range other {
		present[item] = true
	}
	return slices.DeleteFunc(slices.Clone(from), func(item string) bool { return present[item] })
}

// differingKeys lists, sorted, the keys whose values differ, apart from those that are understood.
func differingKeys(before, after jsonval.Object, understood []string) []string {
	var keys []string
	for _, object := range []jsonval.Object{before, after} {
		for key := range object {
			if !slices.Contains(understood, key) && !jsonval.Equal(before[key], after[key]) {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

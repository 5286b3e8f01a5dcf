package compile

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// Waives reports whether a waiver of the spec covers a diagnostic.
func (p *Project) Waives(d diag.Diagnostic) bool {
	d.Subject = p.subjectOf(d)
	return slices.ContainsFunc(p.API.Waivers, func(waiver model.Waiver) bool { return waiver.Covers(d) })
}

// Report returns the diagnostics that are neither waived nor known, sorted and with their source lines.
// ran names the checks that have run beside loading, whose unused waivers it can report.
func (p *Project) Report(ran ...diag.Area) []diag.Diagnostic {
	var kept diag.List
	// A waiver that versions inherit stands in the model once for each.
	used := map[diag.Pos]bool{}
	seen := map[warningKey]int{}
	complete := true
	for _, d := range p.Diags.Sorted() {
		if d.Subject = p.subjectOf(d); p.API.FromCRDs {
			d.Hint = cmp.Or(d.CRDHint, d.Hint)
		}
		waived := false
		for _, waiver := range p.API.Waivers {
			if waiver.Covers(d) {
				waived, used[waiver.Pos] = true, true
			}
		}
		key := keyOf(d)
		seen[key]++
		explanation, _ := diag.Explain(d.Code)
		isOld := seen[key] <= p.known[key] || p.unchanged[d.Pos.File] && explanation.Area != diag.AreaBreaking
		if !waived && (d.Severity == diag.Error || !isOld) {
			kept.Add(d)
		}
		if explanation.Area == diag.AreaError && d.Severity == diag.Error && d.Code != diag.Drift {
			complete = false
		}
	}
	for _, waiver := range p.API.Waivers {
		explanation, _ := diag.Explain(waiver.Code)
		wasChecked := explanation.Area == diag.AreaWarning || slices.Contains(ran, explanation.Area)
		if waiver.Code == diag.OldDependency {
			wasChecked = !p.options.WithoutModule
		}
		if complete && wasChecked && !used[waiver.Pos] {
			kept.Warnf(waiver.Pos, diag.UnusedWaiver, "nothing here has the finding %q to waive", waiver.Code).
				WithHint("remove the waiver")
		}
	}
	return p.Sources.Quote(kept.Sorted())
}

// subjectOf returns the subject that a diagnostic states, or else that of its line in a plain CRD.
func (p *Project) subjectOf(d diag.Diagnostic) diag.Subject {
	var around *crd.Manifest
	for _, m := range p.manifests {
		start := m.Node.Pos
		if start.File == d.Pos.File && start.Compare(d.Pos) <= 0 && (around == nil || around.Node.Pos.Compare(start) < 0) {
			around = m
		}
	}
	if around == nil || d.Subject != (diag.Subject{}) {
		return d.Subject
	}
	return around.SubjectAt(d.Pos)
}

// warningKey tells whether two states of some CRDs have the same warning, wherever its line is.
type warningKey struct {
	code    diag.Code
	subject diag.Subject
	message string
}

func keyOf(d diag.Diagnostic) warningKey {
	if d.Code == diag.CRDSize || d.Code == diag.LossyConversion {
		// A CRD has this warning or not, and the details in its message change with other edits.
		return warningKey{code: d.Code, subject: d.Subject}
	}
	return warningKey{d.Code, d.Subject, d.Message}
}

// Know keeps Report from giving the warnings that an earlier state of the project's CRDs has too.
func (p *Project) Know(earlier *Project) {
	p.known, p.unchanged = map[warningKey]int{}, earlier.unchanged
	for _, d := range earlier.Diags.Sorted() {
		d.Subject = earlier.subjectOf(d)
		p.known[keyOf(d)]++
	}
}

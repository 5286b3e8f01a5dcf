package fromcrd

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/draft"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// mostRounds bounds the fixing of names: a new name can clash again.
const mostRounds = 20

// neverWaived are the warnings of faults that a CRD's authors would want to hear of.
var neverWaived = []diag.Code{diag.GoLoss, diag.Unsatisfiable}

// newDraft starts a spec whose first document gets the settings of the whole.
func (im *importer) newDraft(documents []*yamldoc.Node, settings jsonval.Object) *draft.Draft {
	specwrite.SetAll(documents[0], specwrite.Merged(settings, jsonval.Object{"kindsmith": spec.FormatVersion}))
	options := compile.Options{Types: im.types, Progress: im.Progress, WithoutModule: true}
	d := &draft.Draft{Path: im.SpecPath, Options: options, Documents: documents}
	d.TurnGuardsOff()
	return d
}

// fixNames loads a draft, and adds the `go:` overrides that its diagnostics ask for until no Go names clash.
func fixNames(d *draft.Draft) {
	for range mostRounds {
		d.Load()
		isFixed := false
		for _, problem := range d.Project.Report() {
			fix := problem.Fix
			if fix == nil || isWaived(problem) {
				continue
			}
			document, keys := d.Locate(fix.Pos)
			if schema, last := d.Documents[document].Get(keys...), len(fix.Key)-1; schema != nil {
				schema.Ensure("go").Ensure(fix.Key[:last]...).Set(fix.Key[last], yamldoc.FromJSON(fix.Value))
				isFixed = true
			}
		}
		if !isFixed {
			return
		}
	}
}

func isWaived(d diag.Diagnostic) bool {
	return d.Severity == diag.Warning && !slices.Contains(neverWaived, d.Code)
}

// report moves the diagnostics of a draft to their places in the CRDs, which the nodes of the plain documents have.
// It returns the number of warnings of each code that the spec is to waive.
func (im *importer) report(d *draft.Draft, plain []*yamldoc.Node) map[diag.Code]int {
	waived := map[diag.Code]int{}
	for _, problem := range d.Project.Report() {
		if isWaived(problem) {
			waived[problem.Code]++
			continue
		}
		document, keys := d.Locate(problem.Pos)
		node := plain[document]
		problem.Pos, problem.Source = node.Pos, ""
		for _, key := range keys {
			if node = node.Get(key); node != nil {
				problem.Pos = node.Pos.Or(problem.Pos)
			}
		}
		im.diags.Add(problem)
	}
	return waived
}

// compare reports each difference between the input and the CRDs of a project.
func (im *importer) compare(project *compile.Project) {
	for i, definitions := range im.sets {
		generated := map[string]*openapi.CRD{}
		for _, c := range project.API.Output.Sets[i].CRDs {
			generated[c.Name] = c.CRD
		}
		for _, d := range definitions {
			name := d.crd.Name
			for _, difference := range d.crd.Differences(cmp.Or(generated[name], &openapi.CRD{})) {
				im.diags.Errorf(d.node.Pos, Different, "the spec would not give the CRD %s back: %s", name, difference)
			}
		}
	}
}

package fromgo

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/check/lint"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// waive accepts the findings that the API has already, each where it is, so that only new ones fail a strict check.
func (im *importer) waive() {
	lint.Run(im.draft.Project)
	findings := slices.DeleteFunc(im.draft.Project.Report(diag.AreaLint), func(d diag.Diagnostic) bool {
		explanation, _ := diag.Explain(d.Code)
		return d.Severity != diag.Warning || !explanation.Area.Waivable() || d.Code == diag.UnusedWaiver
	})
	for _, d := range findings {
		node := im.schemaAt(d.Pos)
		if node.Kind == yamldoc.Scalar {
			*node = *spec.AsMapping(new(*node))
		}
		node.Ensure("waive").Set(string(d.Code), yamldoc.FromJSON("inherited"))
	}
	if len(findings) > 0 {
		im.draft.Load()
	}
}

// schemaAt returns the innermost field, type or kind at a position of the loaded spec, or else the first document.
func (im *importer) schemaAt(pos diag.Pos) *yamldoc.Node {
	document, keys := im.draft.Locate(pos)
	if !isInDeclaration(keys) {
		return im.draft.Documents[0]
	}
	node := im.draft.Documents[document].Get(keys[:2]...)
	for keys = keys[2:]; ; {
		field := fieldKeys(keys)
		if field == nil || node.Get(field...).IsNull() {
			return node
		}
		node, keys = node.Get(field...), keys[len(field):]
	}
}

package draft

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// TurnGuardsOff writes `guards: false` in every document, so that the CRDs say only what the importer's input did.
// Tidy removes the key where it makes no difference.
func (d *Draft) TurnGuardsOff() {
	for _, document := range d.Documents {
		document.Set("guards", yamldoc.FromJSON(false))
	}
}

// allowGuards removes `guards: false` from each document whose kinds are the same with guards.
func (d *Draft) allowGuards() {
	differs := func(kind *model.Kind) bool {
		return !expand.Guarded(kind.Type.Schema).Equal(expand.Schema(kind.Type.Schema))
	}
	for _, document := range d.Documents {
		keepsKey := func(pkg *model.Package) bool {
			return pkg.Group == document.Get("group").String() && pkg.Version == document.Get("version").String() &&
				slices.ContainsFunc(pkg.Kinds, differs)
		}
		if !slices.ContainsFunc(d.Project.API.Packages, keepsKey) {
			document.Delete("guards")
		}
	}
}

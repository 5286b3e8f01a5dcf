package fromgo

import (
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/check/lint"
	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// extend writes later versions as changes to earlier ones, if that gives the same CRDs and the same Go API.
func (im *importer) extend(loaded *compile.Project) (*compile.Project, error) {
	whole := im.documents()
	for i, document := range whole {
		whole[i] = specwrite.Tidy(document)
	}
	im.written = specwrite.WithExtends(whole)
	for i, document := range im.written {
		// A version that extends another inherits its `go` settings too.
		base := slices.IndexFunc(whole, func(other *yamldoc.Node) bool {
			return other.Get("group").String() == document.Get("group").String() && other.Get("version").String() == document.Get("extends").String()
		})
		if base < 0 || document.Get("extends") == nil {
			continue
		}
		switch unwanted := slices.DeleteFunc(whole[base].Get("go").Keys(), func(key string) bool {
			return key == "package" || document.Get("go", key) != nil
		}); {
		case slices.Equal(unwanted, []string{"markers"}):
			settings := &yamldoc.Node{Kind: yamldoc.Mapping, Pairs: slices.Clone(document.Get("go").Entries())}
			settings.Set("markers", &yamldoc.Node{Kind: yamldoc.Sequence})
			document.Set("go", settings)
		case len(unwanted) > 0:
			im.written[i] = whole[i]
		}
	}
	if !slices.ContainsFunc(im.written, func(document *yamldoc.Node) bool { return document.Get("extends") != nil }) {
		return loaded, nil
	}
	extended, err := im.load()
	if err == nil && !extended.Failed() && sameAPI(loaded, extended) {
		return extended, nil
	}
	im.written = whole
	return im.load()
}

// sameAPI compares two projects, but for the order of Go's declarations and fields.
func sameAPI(a, b *compile.Project) bool {
	lines := func(p *compile.Project) []string {
		var all []string
		for _, file := range render.Files(p, render.Options{Replacing: true}) {
			if ext := path.Ext(file.Path); ext == ".yaml" || ext == ".yml" || path.Base(file.Path) == "types.go" {
				for line := range strings.Lines(string(file.Content)) {
					all = append(all, file.Path+strings.Join(strings.Fields(line), " "))
				}
			}
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(lines(a), lines(b))
}

// inheritedReason is that of each waiver which the import writes.
const inheritedReason = "inherited"

// waive accepts the findings that the API has already, each where it is, so that only new ones fail a strict check.
func (im *importer) waive(loaded *compile.Project) (*compile.Project, error) {
	lint.Run(loaded)
	waived := false
	for _, d := range loaded.Report(diag.AreaLint) {
		if explanation, _ := diag.Explain(d.Code); d.Severity != diag.Warning || !explanation.Area.Waivable() || d.Code == diag.UnusedWaiver {
			continue
		}
		node := im.schemaAt(loaded.Spec, d.Pos)
		if node.Kind == yamldoc.Scalar {
			*node = *spec.AsMapping(new(*node))
		}
		node.Ensure("waive").Set(string(d.Code), yamldoc.FromJSON(inheritedReason))
		waived = true
	}
	if !waived {
		return loaded, nil
	}
	return im.load()
}

// schemaAt returns the innermost field, type or kind that is written at a position of the loaded spec, or else the
// first document.
func (im *importer) schemaAt(parsed *spec.Spec, pos diag.Pos) *yamldoc.Node {
	for _, doc := range parsed.Documents {
		i := slices.IndexFunc(im.packages, func(pkg *goPackage) bool { return pkg.is(doc.Node) })
		for _, section := range []string{"kinds", "types"} {
			for _, declared := range doc.Node.Get(section).Entries() {
				if i >= 0 && covers(declared, pos) {
					return innermost(im.written[i].Get(section, declared.Key), declared.Value, pos)
				}
			}
		}
	}
	return im.written[0]
}

// innermost goes down a schema, and its twin with positions, to the field that covers a position.
func innermost(node, loaded *yamldoc.Node, pos diag.Pos) *yamldoc.Node {
	for i, field := range slices.Backward(fieldsOf(loaded)) {
		// In flow style, several start on one line.
		isInside := covers(field, pos) && field.Pos.Compare(pos) <= 0 && (pos == field.Pos || pos.Compare(field.Value.End()) <= 0)
		if own := fieldsOf(node); field.Key != "" && isInside && i < len(own) && !own[i].Value.IsNull() {
			return innermost(own[i].Value, field.Value, pos)
		}
	}
	return node
}

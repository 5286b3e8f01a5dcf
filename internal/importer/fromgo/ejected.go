package fromgo

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

func (im *importer) isEjected() bool { return slices.ContainsFunc(im.packages, (*goPackage).isEjected) }

// isEjected reports whether `eject` left in the package something that controller-gen does not see.
func (p *goPackage) isEjected() bool {
	for _, file := range p.Files {
		for _, group := range file.Comments {
			isRemainder := func(m kubebuilder.Marker) bool {
				return strings.HasPrefix(m.Text, kubebuilder.RemainderMarker)
			}
			if slices.ContainsFunc(kubebuilder.Markers(p.Fset, group), isRemainder) {
				return true
			}
		}
	}
	return false
}

// isWideIntOrString recognises the type that kindsmith wrote for an int-or-string without bounds.
func (t *goType) isWideIntOrString() bool {
	return t != nil && t.Name == model.WideIntOrString && filepath.Base(t.position().Filename) == "zz_generated.json.go"
}

// implyWideIntOrString takes that type's name out of a schema, so that it is generated again.
func (im *importer) implyWideIntOrString(pkg *goPackage, node *yamldoc.Node) {
	id := pkg.id(model.WideIntOrString)
	if !im.types[id].isWideIntOrString() {
		return
	}
	if strings.HasSuffix(node.Get("go", "type").String(), id.String()) {
		node.Get("go").Delete("type")
		specwrite.DropEmpty(node, "go")
	}
	expr, err := spec.ParseType(node.Get("type").String())
	switch {
	case err != nil || expr.Qualifier != id.Package || expr.Name != id.Name:
	case len(expr.Collections) == 0:
		node.Delete("type")
		setDefault(node, openapi.IntOrString, true)
	case expr.Collections[0] == "map":
		node.Set("type", yamldoc.FromJSON("object"))
		setDefault(node.Ensure("additionalProperties"), "type", expr.Element().String())
	default:
		node.Set("type", yamldoc.FromJSON("array"))
		setDefault(node.Ensure("items"), "type", expr.Element().String())
	}
}

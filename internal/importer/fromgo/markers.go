package fromgo

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"
	ctmarkers "sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// copyMarkers ask for the deep copies that kindsmith always writes, and objectMarkers for those of a kind.
var (
	copyMarkers = []string{
		"+kubebuilder:object:generate=true", "+kubebuilder:object:generate:=true", "+kubebuilder:object:generate",
		"+k8s:deepcopy-gen=true", "+k8s:deepcopy-gen=package", "+k8s:deepcopy-gen=package,register",
	}
	objectMarkers = []string{
		markers.Root, "+kubebuilder:object:root:=true", "+kubebuilder:object:root",
		"+k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object",
	}
)

// carryMarkers leaves under `go: {markers}` the markers that the spec does not say in another way, and reports them.
func (im *importer) carryMarkers() {
	plan := markers.New(im.api)
	var carried []*yamldoc.Node
	carry := func(node *yamldoc.Node, more []kubebuilder.Marker, generated ...string) {
		if node.Kind != yamldoc.Mapping {
			return
		}
		list := node.Ensure("go").Get("markers")
		if list == nil {
			list = typereader.MarkerList(nil)
		}
		list.Items = slices.DeleteFunc(append(list.Items, typereader.MarkerList(more).Items...),
			func(item *yamldoc.Node) bool {
				return slices.Contains(copyMarkers, item.Text) || slices.Contains(generated, item.Text)
			})
		node.Get("go").Set("markers", list)
		specwrite.DropEmpty(node.Get("go"), "markers")
		specwrite.DropEmpty(node, "go")
		carried = append(carried, list.Items...)
	}
	for _, pkg := range im.packages {
		carry(pkg.document, pkg.looseMarkers(), markers.Package(pkg.model)...)
		for _, t := range pkg.specTypes() {
			generated := plan.Type(t.model).Markers
			if t.role == kindType {
				generated = slices.Concat(generated, objectMarkers)
			}
			carry(t.node, im.extraMarkers(t), generated...)
			for _, field := range specwrite.Fields(t.node) {
				carry(field.Value, nil)
			}
		}
	}
	im.reportMarkers(carried)
}

// extraMarkers returns the markers that go with a type because the spec has no other place for them: for a kind,
// those of its list and its metadata, and for another type, those that mean something only on a kind.
func (im *importer) extraMarkers(t *goType) []kubebuilder.Marker {
	var found []kubebuilder.Marker
	if t.role != kindType {
		for _, marker := range t.markers.Known {
			switch marker.Value.(type) {
			case ctcrd.SpecMarker, ctcrd.Marker:
				found = append(found, marker.Line)
			}
		}
		return found
	}
	for _, field := range t.pkg.Fields(t.source) {
		id := t.pkg.Types[t.Name].Members[field.Index].Type.Name.String()
		if field.Embedded && (id == model.TypeMeta || id == model.ObjectMeta) {
			found = append(found, unknownMarkers(field.Markers, ctmarkers.DescribesField)...)
		}
	}
	if list := im.listOf(t); list != nil {
		found = append(found, list.markers.Other...)
	}
	return slices.DeleteFunc(found, func(marker kubebuilder.Marker) bool {
		return slices.ContainsFunc(t.source.Markers, func(own kubebuilder.Marker) bool { return own.Text == marker.Text })
	})
}

// unknownMarkers returns the markers that controller-gen's CRD generator does not read on a target.
func unknownMarkers(lines []kubebuilder.Marker, target ctmarkers.TargetType) []kubebuilder.Marker {
	return slices.DeleteFunc(slices.Clone(lines), func(line kubebuilder.Marker) bool {
		set, _ := kubebuilder.ParseMarkers([]kubebuilder.Marker{line}, target)
		return len(set.Other) == 0
	})
}

// looseMarkers returns the markers that stand above no type or field and would be lost with the files to delete:
// those of the package, and those such as +kubebuilder:rbac that may stand anywhere.
func (p *goPackage) looseMarkers() []kubebuilder.Marker {
	if !p.inPlace {
		return slices.DeleteFunc(slices.Clone(p.markers.Other), isBuildConstraint)
	}
	attached := map[token.Position]bool{}
	for _, t := range p.types {
		lines := t.source.Markers
		for _, field := range p.Fields(t.source) {
			lines = slices.Concat(lines, field.Markers)
		}
		for _, line := range lines {
			attached[line.Pos] = true
		}
	}
	var loose []kubebuilder.Marker
	for _, file := range p.files {
		if !file.deleted {
			continue
		}
		cuts := file.cuts()
		for _, group := range file.Comments {
			start := file.offset(group.Pos())
			coversGroup := func(cut span) bool {
				return cut.start <= start && start < cut.end
			}
			if file.isKept() && !slices.ContainsFunc(cuts, coversGroup) {
				continue
			}
			loose = append(loose, slices.DeleteFunc(kubebuilder.Markers(file.fset, group), func(line kubebuilder.Marker) bool {
				// A +genclient that stands above no type does nothing.
				return attached[line.Pos] || isBuildConstraint(line) || strings.HasPrefix(line.Text, "+genclient")
			})...)
		}
	}
	return unknownMarkers(loose, ctmarkers.DescribesPackage)
}

func isBuildConstraint(line kubebuilder.Marker) bool { return strings.Fields(line.Text)[0] == "+build" }

// reportMarkers warns once of each name, at its first use.
func (im *importer) reportMarkers(carried []*yamldoc.Node) {
	uses := map[string]int{}
	nameOf := func(marker *yamldoc.Node) string {
		name, _, _ := strings.Cut(strings.TrimPrefix(marker.Text, "+"), "=")
		return strings.TrimSuffix(name, ":")
	}
	for _, marker := range carried {
		uses[nameOf(marker)]++
	}
	known := kubebuilder.MarkerNames()
	for _, marker := range carried {
		name := nameOf(marker)
		if uses[name] == 0 {
			continue
		}
		pos := im.diagPos(token.Position{Filename: marker.Pos.File, Line: marker.Pos.Line, Column: marker.Pos.Column})
		warning := im.diags.Warnf(pos, codeMarker, "marker +%s is carried over as text, under `go: {markers}`", name)
		if uses[name] > 1 {
			warning.Message += fmt.Sprintf(", %d times", uses[name])
		}
		uses[name] = 0
		if slices.Contains(known, name) {
			warning.WithHint("controller-gen does not read it in this place either")
		} else if match := misspelling(name, known); match != "" && name != "groupGoName" {
			warning.WithHint("did you mean +%s? As it stands, it is not in the CRD", match)
		}
	}
}

// misspelling compares the last words of markers only: many that have nothing in common share a long prefix.
func misspelling(name string, known []string) string {
	prefix := name[:strings.LastIndexByte(name, ':')+1]
	var words []string
	for _, other := range known {
		if word, ok := strings.CutPrefix(other, prefix); ok {
			words = append(words, word)
		}
	}
	if match := diag.Closest(name[len(prefix):], words); match != "" {
		return prefix + match
	}
	return ""
}

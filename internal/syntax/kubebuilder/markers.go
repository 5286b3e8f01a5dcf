package kubebuilder

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// RemainderMarker carries, as a JSON object of spec keys, what no kubebuilder marker can say. `eject` writes it.
const RemainderMarker = "+kindsmith:spec="

// RemainderSchemaless is a key of that object. If it is there, the kubebuilder markers beside it are ignored, and the
// other keys are the whole schema (true), or what the schema has beyond its Go type (false).
const RemainderSchemaless = "schemaless"

var registry = sync.OnceValue(func() *markers.Registry {
	all := new(markers.Registry)
	if err := crdmarkers.Register(all); err != nil {
		panic(err) // The definitions are constants of the library.
	}
	return all
})

// IsPackageOnly reports whether the marker can describe a package and cannot describe a type.
func (m Marker) IsPackageOnly() bool {
	return registry().Lookup(m.Text, markers.DescribesPackage) != nil &&
		registry().Lookup(m.Text, markers.DescribesType) == nil
}

// Parsed is a marker that controller-gen knows, with the value that its parser gives.
type Parsed struct {
	Name  string
	Value any
	Line  Marker
}

// MarkerSet is the markers of one package, type or field.
type MarkerSet struct {
	Known []Parsed
	// Other are the markers of other tools, and misspelt ones.
	Other     []Marker
	Remainder *yamldoc.Node
}

// SourceError is an error with its position in Go source.
type SourceError struct {
	Err error
	Pos token.Position
}

func (e SourceError) Error() string { return e.Err.Error() }

// ParseMarkers reads markers with controller-gen's own parser. Its error is a SourceError.
func ParseMarkers(lines []Marker, target markers.TargetType) (set MarkerSet, err error) {
	for _, line := range lines {
		definition := registry().Lookup(line.Text, target)
		remainder, isRemainder := strings.CutPrefix(line.Text, RemainderMarker)
		switch {
		case isRemainder:
			nodes, ok := yamldoc.Parse("", []byte(remainder), yamldoc.Spec, diag.Sources{}, new(diag.List))
			if !ok || len(nodes) != 1 || nodes[0] == nil || nodes[0].Kind != yamldoc.Mapping {
				return set, SourceError{fmt.Errorf("marker %s does not hold a JSON object", line.Text), line.Pos}
			}
			set.Remainder = nodes[0]
		case definition == nil:
			set.Other = append(set.Other, line)
		default:
			value, err := parseMarker(definition, line.Text)
			if err != nil {
				return set, SourceError{fmt.Errorf("marker %s: %w", line.Text, err), line.Pos}
			}
			set.Known = append(set.Known, Parsed{definition.Name, value, line})
		}
	}
	return set, nil
}

// MarkerNames lists the markers that controller-gen builds CRDs from.
func MarkerNames() []string {
	var names []string
	for _, definition := range registry().AllDefinitions() {
		names = append(names, definition.Name)
	}
	return names
}

// parseMarker guards against the parser, which panics on a list of mixed types.
func parseMarker(definition *markers.Definition, text string) (value any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return definition.Parse(text)
}

// Has reports whether one of the names is among the markers.
func (m MarkerSet) Has(names ...string) bool {
	return slices.ContainsFunc(m.Known, func(marker Parsed) bool { return slices.Contains(names, marker.Name) })
}

// SchemaMarkers returns, in the order of application, the markers for a value and those for its items.
func (m MarkerSet) SchemaMarkers() (own, items []crd.SchemaMarker) {
	for _, parsed := range m.Known {
		marker, ok := parsed.Value.(crd.SchemaMarker)
		switch {
		case !ok:
		case strings.HasPrefix(parsed.Name, crdmarkers.ValidationItemsPrefix):
			items = append(items, marker)
		default:
			own = append(own, marker)
		}
	}
	byPriority := func(a, b crd.SchemaMarker) int { return cmp.Compare(priority(a), priority(b)) }
	slices.SortStableFunc(own, byPriority)
	slices.SortStableFunc(items, byPriority)
	return own, items
}

func priority(marker crd.SchemaMarker) crdmarkers.ApplyPriority {
	if ordered, ok := marker.(crdmarkers.ApplyPriorityMarker); ok {
		return ordered.ApplyPriority()
	}
	return crdmarkers.ApplyPriorityDefault
}

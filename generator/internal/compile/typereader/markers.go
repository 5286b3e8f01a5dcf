package typereader

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
)

// RemainderMarker carries, as a JSON object of spec keys, what no kubebuilder marker can say. `eject` writes it.
const RemainderMarker = "+kindsmith:spec="

// RemainderSchemaless is a key of that object which puts the site's kubebuilder markers aside: the other keys
// are then the whole schema (true), or what it has beyond its Go type (false).
const RemainderSchemaless = "schemaless"

var registry = sync.OnceValue(func() *markers.Registry {
	all := new(markers.Registry)
	if err := crdmarkers.Register(all); err != nil {
		panic(err) // The definitions are constants of the library.
	}
	return all
})

func describesOnlyPackage(marker Marker) bool {
	return registry().Lookup(marker.Text, markers.DescribesPackage) != nil && registry().Lookup(marker.Text, markers.DescribesType) == nil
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

// ParseMarkers reads markers with controller-gen's own parser.
func ParseMarkers(lines []Marker, target markers.TargetType) (set MarkerSet, err error) {
	for _, line := range lines {
		definition := registry().Lookup(line.Text, target)
		remainder, isRemainder := strings.CutPrefix(line.Text, RemainderMarker)
		switch {
		case isRemainder:
			if set.Remainder = parseLine(remainder); set.Remainder == nil || set.Remainder.Kind != yamldoc.Mapping {
				return set, placed(fmt.Errorf("marker %s does not hold a JSON object", line.Text), line.Pos)
			}
		case definition == nil:
			set.Other = append(set.Other, line)
		default:
			value, err := parseMarker(definition, line.Text)
			if err != nil {
				return set, placed(fmt.Errorf("marker %s: %w", line.Text, err), line.Pos)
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

// MarkerList returns markers as the value of `go: {markers}`, each with its place in the source.
func MarkerList(lines []Marker) *yamldoc.Node {
	list := &yamldoc.Node{Kind: yamldoc.Sequence}
	for _, marker := range lines {
		item := text(marker.Text)
		item.Pos.File, item.Pos.Line, item.Pos.Column = marker.Pos.Filename, marker.Pos.Line, marker.Pos.Column
		list.Items = append(list.Items, item)
	}
	return list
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

// schemaMarkers returns, in the order of application, the markers for a value and those for its items.
func (m MarkerSet) schemaMarkers() (own, items []crd.SchemaMarker) {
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

func applyMarkers(props *apiextensionsv1.JSONSchemaProps, list []crd.SchemaMarker) error {
	for _, marker := range list {
		// This one needs the package's constants, and is applied with them.
		if _, isEnum := marker.(crdmarkers.K8sEnum); isEnum {
			continue
		}
		if err := marker.ApplyToSchema(&crdmarkers.SchemaContext{}, props); err != nil {
			return err
		}
	}
	return nil
}

// keywordsOf returns a schema's keywords as spec nodes.
func keywordsOf(props apiextensionsv1.JSONSchemaProps) (*yamldoc.Node, error) {
	props.Ref = nil
	data, err := json.Marshal(props)
	if err != nil {
		return nil, err
	}
	if node := parseLine(string(data)); node != nil {
		return node, nil
	}
	return nil, fmt.Errorf("its markers are past the limits on input")
}

// flatten combines the keywords of a type and of one use of it as controller-gen does:
// where both have one, the two usually end up under allOf.
func flatten(base, use apiextensionsv1.JSONSchemaProps) (apiextensionsv1.JSONSchemaProps, error) {
	var failure firstError
	use.Ref = nil
	flat := *crd.FlattenEmbedded(&apiextensionsv1.JSONSchemaProps{AllOf: []apiextensionsv1.JSONSchemaProps{base, use}}, &failure)
	flat.Title, flat.Example, flat.ExternalDocs = cmp.Or(use.Title, base.Title), cmp.Or(use.Example, base.Example), cmp.Or(use.ExternalDocs, base.ExternalDocs)
	return flat, failure.err
}

type firstError struct{ err error }

func (f *firstError) AddError(err error) {
	if f.err == nil {
		f.err = err
	}
}

package fromcrd

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// definition is a CRD that the API server accepts.
type definition struct {
	node *yamldoc.Node
	// crd is normalized. It is what the spec has to give back.
	crd      *openapi.CRD
	versions []*kindVersion
}

func (d *definition) name() string { return d.crd.Spec.Names.Kind }

func (d *definition) group() string { return d.crd.Spec.Group }

// readDefinitions returns the valid CRDs sorted by name, each once.
func readDefinitions(crds []manifest.Object, diags *diag.List) []*definition {
	byName := map[string]*definition{}
	for _, object := range crds {
		d := readDefinition(object, diags)
		if d == nil {
			continue
		}
		for _, other := range byName {
			if d.group() == other.group() && d.name() == other.name() && byName[object.Name()] != other {
				diags.Errorf(d.node.Pos, diag.Duplicate, "two CRDs declare the kind %s of %s", d.name(), d.group()).
					WithHint("the other is at %s; import one", other.node.Pos)
			}
		}
		if first := byName[object.Name()]; first == nil {
			byName[object.Name()] = d
		} else if differences := first.crd.Differences(d.crd); len(differences) > 0 {
			diags.Errorf(d.node.Pos, diag.Duplicate, "the CRD %s is given twice, and the two differ", object.Name()).
				WithHint("the other is at %s, and they first differ at %s; "+
					"import one, or name two channels by their directories", first.node.Pos, differences[0].Path)
		}
	}
	var definitions []*definition
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		definitions = append(definitions, byName[name])
	}
	return definitions
}

package fromcrd

import (
	"github.com/kindsmith/kindsmith/internal/compile/crd"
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
	var definitions []*definition
	for _, m := range crd.Unique(crd.Decode(crds, diags), diags) {
		validated := m.Validate(diags)
		if validated == nil {
			continue
		}
		for _, pair := range validated.UnknownKeys() {
			diags.Warnf(pair.Pos, DroppedKey, "%q is not part of the CRD format, and is left out", pair.Key)
		}
		definitions = append(definitions, &definition{node: m.Node, crd: m.CRD.Normalize()})
	}
	return definitions
}

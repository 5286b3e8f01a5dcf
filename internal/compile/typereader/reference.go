package typereader

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"

	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// reference writes a use of a named type: the type, and the keywords that differ from the type's own.
func (s *typeUse) reference(own []crd.SchemaMarker) (*yamldoc.Node, error) {
	node := yamldoc.NewMapping()
	node.Set("type", text(s.specType))
	if s.needsGoType {
		node.Ensure("go").Set("type", text(s.goType))
	}
	if len(own) == 0 {
		return node, nil
	}
	if Known(s.named.Package, s.named.Name) == nil {
		// If the package cannot be read, the description of the type says so.
		_, _ = s.Source(s.named.Package)
	}
	if s.isGenerated(s.named) {
		return node, overlay(node, own)
	}
	base, isLeaf, err := s.topLevel(s.named)
	if err != nil {
		return nil, err
	}
	use := s.stub
	if applyMarkers(&use, own) != nil {
		// controller-gen wants a Type marker here; the type's own serves as well.
		use = apiextensionsv1.JSONSchemaProps{Type: base.Type, XIntOrString: base.XIntOrString}
		if err := applyMarkers(&use, own); err != nil {
			return nil, err
		}
	}
	flat, err := flatten(base, use)
	if err != nil {
		return nil, err
	}
	if flat.Type != base.Type && isLeaf {
		flat.Description = base.Description
		return s.explicit(flat)
	}
	flat.Type, flat.XValidations, base.XValidations, base.Description = base.Type, use.XValidations, nil, ""
	return node, addDifference(node, base, flat)
}

// overlay adds the keywords of markers to a use of a type whose own keywords are not known here.
func overlay(node *yamldoc.Node, own []crd.SchemaMarker) (err error) {
	// Markers check the type that they are applied to, so look for one that they all accept.
	for _, wireType := range []string{"string", "integer", "array", "object"} {
		props := apiextensionsv1.JSONSchemaProps{Type: wireType}
		if err = applyMarkers(&props, own); err == nil {
			return addDifference(node, apiextensionsv1.JSONSchemaProps{Type: props.Type}, props)
		}
	}
	return err
}

// addDifference sets the keywords in which wanted differs from base, and null for those that wanted lacks.
func addDifference(node *yamldoc.Node, base, wanted apiextensionsv1.JSONSchemaProps) error {
	before, err := keywordsOf(base)
	if err != nil {
		return err
	}
	after, err := keywordsOf(wanted)
	if err != nil {
		return err
	}
	// A keyword that differs replaces the type's as a whole.
	patch := spec.DiffEntries(before, after, func(_ string, old, now *yamldoc.Node) *yamldoc.Node {
		if jsonval.Equal(old.JSON(), now.JSON()) {
			return nil
		}
		return now
	})
	for _, pair := range patch.Entries() {
		node.Set(pair.Key, pair.Value)
	}
	return nil
}

package typereader

import (
	"cmp"
	"encoding/json"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// MarkerList returns markers as the value of `go: {markers}`, each with its place in the source.
func MarkerList(lines []kubebuilder.Marker) *yamldoc.Node {
	list := &yamldoc.Node{Kind: yamldoc.Sequence}
	for _, marker := range lines {
		item := text(marker.Text)
		item.Pos.File, item.Pos.Line, item.Pos.Column = marker.Pos.Filename, marker.Pos.Line, marker.Pos.Column
		list.Items = append(list.Items, item)
	}
	return list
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
	flat := *crd.FlattenEmbedded(&apiextensionsv1.JSONSchemaProps{
		AllOf: []apiextensionsv1.JSONSchemaProps{base, use},
	}, &failure)
	flat.Title = cmp.Or(use.Title, base.Title)
	flat.Example = cmp.Or(use.Example, base.Example)
	flat.ExternalDocs = cmp.Or(use.ExternalDocs, base.ExternalDocs)
	return flat, failure.err
}

type firstError struct{ err error }

func (f *firstError) AddError(err error) {
	if f.err == nil {
		f.err = err
	}
}

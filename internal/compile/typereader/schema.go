package typereader

import (
	"go/ast"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// node returns the use's schema, with its description and markers.
func (s *typeUse) node(comment Comment, set kubebuilder.MarkerSet) (*yamldoc.Node, error) {
	own, items := set.SchemaMarkers()
	var node *yamldoc.Node
	var err error
	schemaless := set.Has(crdmarkers.SchemalessName)
	if stated := set.Remainder.Get(kubebuilder.RemainderSchemaless); stated != nil {
		own, items, schemaless = nil, nil, stated.Value == true
	}
	if schemaless {
		var props apiextensionsv1.JSONSchemaProps
		if err = applyMarkers(&props, own); err == nil {
			node, err = s.explicit(props)
		}
	} else {
		node, err = s.marked(own, items)
	}
	if err != nil {
		return nil, err
	}
	shorten(node)
	if comment.Description != "" {
		node.Set("description", text(comment.Description))
	}
	if s.Complete && comment.Aside != "" {
		node.Ensure("go").Set("comment", text(comment.Aside))
	}
	if s.Complete && len(set.Other) > 0 {
		node.Ensure("go").Set("markers", MarkerList(set.Other))
	}
	addRemainder(node, set.Remainder)
	return node, nil
}

// addRemainder adds the keys of a +kindsmith:spec marker, which `eject` writes. A description among them is complete,
// so the rest of the Go comment is dropped.
func addRemainder(node, remainder *yamldoc.Node) {
	if settings := node.Get("go"); settings != nil && remainder.Get("description") != nil {
		settings.Delete("comment")
	}
	mergeInto(node, remainder)
}

func (s *typeUse) marked(own, items []crd.SchemaMarker) (*yamldoc.Node, error) {
	if s.noSchema != nil {
		return nil, s.noSchema
	}
	if s.named.Name != "" {
		return s.reference(own)
	}
	props := s.stub
	if err := applyMarkers(&props, own); err != nil {
		return nil, err
	}
	if props.Type != s.stub.Type || props.Format != s.stub.Format && s.basic {
		return s.explicit(props)
	}
	if s.basic {
		props.Format = ""
	}
	props.Type = s.specType
	node, err := keywordsOf(props)
	if err == nil && s.elem != nil {
		err = s.addElement(node, items)
	}
	// An enum on a field would get a type of its own.
	isFieldEnum := len(props.Enum) > 0 && !s.source.isDefinedByName()
	if err == nil && (s.needsGoType || s.basic && (isFieldEnum || props.XIntOrString)) {
		node.Ensure("go").Set("type", text(s.goType))
	}
	return node, err
}

// isDefinedByName reports whether the declaration is `type A b`, and so gives an enum its type.
func (t *TypeSource) isDefinedByName() bool {
	_, ok := ast.Unparen(t.Type).(*ast.Ident)
	return ok
}

func (s *typeUse) addElement(node *yamldoc.Node, items []crd.SchemaMarker) error {
	key := "items"
	if s.key != nil {
		key, items = "additionalProperties", nil
		if s.key.goType != "string" {
			node.Ensure("go").Set("keyType", text(s.key.goType))
		}
	}
	elem, err := s.elem.marked(items, nil)
	if err != nil {
		return err
	}
	shorten(elem)
	if s.elem.pointer {
		elem.Ensure("go").Set("pointer", yamldoc.FromJSON(true))
	}
	if inner := elem.Get("type"); inner != nil {
		node.Set("type", text(s.specType+"<"+inner.Text+">"))
		elem.Delete("type")
	} else {
		node.Set("type", text(s.stub.Type))
	}
	if len(elem.Pairs) > 0 {
		node.Set(key, elem)
	}
	return nil
}

// explicit writes a schema that does not follow from the Go type, and keeps that type by name.
func (s *typeUse) explicit(props apiextensionsv1.JSONSchemaProps) (*yamldoc.Node, error) {
	node, err := keywordsOf(props)
	if err == nil && s.hasGoName() {
		node.Ensure("go").Set("type", text(s.goType))
	}
	return node, err
}

// hasGoName reports whether `go: {type}` can name the type.
func (s *typeUse) hasGoName() bool { return s.noSchema == nil && (s.elem == nil || s.elem.hasGoName()) }

// wireTypeOf returns the OpenAPI type and format of a type as the describer writes it.
func wireTypeOf(specType string, hasProperties bool) (wireType, format string) {
	switch {
	case hasProperties, strings.HasPrefix(specType, "map<"):
		return "object", ""
	case strings.HasPrefix(specType, "list<"):
		return "array", ""
	}
	if scalar, ok := model.Scalars[specType]; ok {
		return scalar.Type, scalar.Format
	}
	return specType, ""
}

// longKey returns the CRD's name for a key that is copied as it stands, and "" for any other.
func longKey(name string) string {
	if key := spec.Schema.Key(name); key != nil && (key.Plain || key.Long != "") {
		return key.Keyword()
	}
	return ""
}

package typereader

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	gotypes "go/types"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/gengo/v2/types"
	"sigs.k8s.io/controller-tools/pkg/crd"
	crdmarkers "sigs.k8s.io/controller-tools/pkg/crd/markers"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/kubebuilder"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
)

// site is a Go type at a place that markers apply to.
type site struct {
	describer
	// spelled is the type in the spec's spelling, and goType in Go's.
	spelled, goType string
	// stub is what controller-gen knows of the schema when it applies the markers.
	stub    apiextensionsv1.JSONSchemaProps
	pointer bool
	named   types.Name
	// basic is set for a predeclared type, and odd if spelled alone would give another one.
	basic, odd bool
	elem, key  *site
	// unfit is set for a type that has no schema, which only +kubebuilder:validation:Schemaless excuses.
	unfit error
}

var basicTypes = map[string]string{
	"string": "string", "bool": "bool", "int32": "int32", "rune": "int32", "uint32": "int32", "int64": "int64", "uint64": "int64",
	"int": "integer", "int8": "integer", "int16": "integer", "uint": "integer", "uint8": "integer", "byte": "integer", "uint16": "integer",
	"float64": "number", "float32": "number", "[]byte": "bytes",
}

// site reads a type from gengo's view of it, which may be nil, and from its spelling.
func (d describer) site(typ *types.Type, expr ast.Expr) (*site, error) {
	if typ == nil {
		typ = &types.Type{}
	}
	s := &site{describer: d}
	var err error
	switch expr := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		if s, err = d.site(typ.Elem, expr.X); err == nil && s.pointer {
			err = fmt.Errorf("%s is a pointer to a pointer", gotypes.ExprString(expr))
		} else if err == nil {
			s.pointer = true
		}
	case *ast.ArrayType:
		if s.elem, err = d.site(typ.Elem, expr.Elt); err == nil {
			s.list(expr.Len != nil)
		}
	case *ast.MapType:
		if s.key, err = d.site(typ.Key, expr.Key); err == nil {
			s.elem, err = d.site(typ.Elem, expr.Value)
		}
		if err == nil {
			s.dictionary()
		}
	case *ast.Ident, *ast.SelectorExpr:
		s.name(typ, expr)
	case *ast.InterfaceType:
		s.unfit = errors.New("an interface can hold anything: runtime.RawExtension is the type for any JSON")
		s.irregular("it holds an interface")
	default:
		s.unfit = fmt.Errorf("%s has no schema: it needs a named type that JSON can hold", gotypes.ExprString(expr))
		s.irregular("it holds %s", gotypes.ExprString(expr))
	}
	return s, err
}

func (s *site) list(isArray bool) {
	if !isArray && !s.elem.pointer && (s.elem.goType == "byte" || s.elem.goType == "uint8") {
		s.elem = nil
		s.setBasic("[]byte")
		return
	}
	if isArray {
		s.irregular("it holds an array")
	}
	s.spelled, s.goType, s.stub.Type = "list", "[]"+s.elem.goElement(), "array"
}

func (s *site) dictionary() {
	// Keys that marshal themselves are text on the wire, and something else in Go.
	if s.key.goType != "string" && (s.key.basic || !s.isGenerated(s.key.named) && s.Describe(s.key.named.Package, s.key.named.Name).Opaque) {
		s.irregular("it holds a map whose keys are not strings")
		s.key = &site{goType: "string"}
	}
	s.spelled, s.goType, s.stub.Type = "map", "map["+s.key.goType+"]"+s.elem.goElement(), "object"
}

func (s *site) goElement() string {
	if s.pointer {
		return "*" + s.goType
	}
	return s.goType
}

func (s *site) setBasic(name string) {
	s.basic, s.goType, s.spelled = true, name, basicTypes[name]
	s.odd = name != s.spelled && name != "float64" && name != "[]byte"
	s.stub.Type, s.stub.Format = wireTypeOf(s.spelled, false)
}

func (s *site) name(typ *types.Type, expr ast.Expr) {
	written := gotypes.ExprString(expr)
	id, declared := s.spelledName(s.pkg, s.source.File, expr)
	switch {
	case declared && s.Complete && token.IsExported(id.Name) && !s.addsToTarget(id, typ.Name):
	case declared && typ.Kind != types.Builtin && typ.Name.Package != "" && id.Package == s.pkg.Path && s.pkg.Specs[id.Name].Assign.IsValid():
		// controller-gen reads an alias in other packages only. In its own, it goes straight to the other type.
		id = typ.Name
	case declared:
	case basicTypes[written] != "":
		s.setBasic(written)
		return
	case typ.Name.Package != "":
		id = typ.Name
	case token.IsExported(written):
		// Not declared yet: a hand-written type may use one that the spec generates beside it.
		id = types.Name{Package: s.pkg.Path, Name: written}
	default:
		s.unfit = fmt.Errorf("%s has no schema", written)
	}
	s.named, s.spelled, s.goType, s.stub.Ref = id, id.String(), id.String(), new(string)
	if !token.IsExported(id.Name) {
		s.irregular("it holds %s, which is not an exported type", written)
	}
	switch underlying := typ.Underlying; {
	case typ.Kind == types.Builtin && declared:
		// An alias of a predeclared type has markers of its own, and is still that type.
		if !s.Complete {
			s.goType, s.odd = typ.Name.Name, true
		}
	case underlying == nil:
	case underlying.Kind == types.Slice:
		s.stub.Type = "array"
	case underlying.Kind == types.Map:
		s.stub.Type = "object"
	case id.Package == s.pkg.Path:
		base, _, _ := s.topLevel(id)
		s.stub.Type = base.Type
	}
}

// addsToTarget reports whether a name is an alias whose comment changes the schema of the type that it stands for.
func (s *site) addsToTarget(id, target types.Name) bool {
	alias := s.pkg.Specs[id.Name]
	if id.Package != s.pkg.Path || !alias.Assign.IsValid() || target.Package == "" {
		return false
	}
	set, _ := kubebuilder.ParseMarkers(alias.Markers, markers.DescribesType)
	own, _ := set.SchemaMarkers()
	return len(own) > 0 || alias.Description != "" && alias.Description != s.Describe(target.Package, target.Name).Schema.Get("description").String()
}

// node returns the site's schema, with its description and markers.
func (s *site) node(comment Comment, set kubebuilder.MarkerSet) (*yamldoc.Node, error) {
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
			node, err = s.spellOut(props)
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
	restore(node, set.Remainder)
	return node, nil
}

// restore adds what `eject` wrote of a schema. Its description is whole, so no part of it is an aside.
func restore(node, remainder *yamldoc.Node) {
	if settings := node.Get("go"); settings != nil && remainder.Get("description") != nil {
		settings.Delete("comment")
	}
	mergeInto(node, remainder)
}

func (s *site) marked(own, items []crd.SchemaMarker) (*yamldoc.Node, error) {
	if s.unfit != nil {
		return nil, s.unfit
	}
	if s.named.Name != "" {
		return s.reference(own)
	}
	props := s.stub
	if err := applyMarkers(&props, own); err != nil {
		return nil, err
	}
	if props.Type != s.stub.Type || props.Format != s.stub.Format && s.basic {
		return s.spellOut(props)
	}
	if s.basic {
		props.Format = ""
	}
	props.Type = s.spelled
	node, err := keywordsOf(props)
	if err == nil && s.elem != nil {
		err = s.addElement(node, items)
	}
	// An enum on a field would get a type of its own.
	if err == nil && (s.odd || s.basic && (len(props.Enum) > 0 && !s.source.isName() || props.XIntOrString)) {
		node.Ensure("go").Set("type", text(s.goType))
	}
	return node, err
}

// isName reports whether the declaration is `type A b`, and so gives an enum its type.
func (t *TypeSource) isName() bool {
	_, isName := ast.Unparen(t.Type).(*ast.Ident)
	return isName
}

func (s *site) addElement(node *yamldoc.Node, items []crd.SchemaMarker) error {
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
		node.Set("type", text(s.spelled+"<"+inner.Text+">"))
		elem.Delete("type")
	} else {
		node.Set("type", text(s.stub.Type))
	}
	if len(elem.Pairs) > 0 {
		node.Set(key, elem)
	}
	return nil
}

// spellOut writes a schema that does not follow from the Go type, and keeps that type by name.
func (s *site) spellOut(props apiextensionsv1.JSONSchemaProps) (*yamldoc.Node, error) {
	node, err := keywordsOf(props)
	if err == nil && s.hasGoName() {
		node.Ensure("go").Set("type", text(s.goType))
	}
	return node, err
}

// hasGoName reports whether `go: {type}` can spell the type.
func (s *site) hasGoName() bool { return s.unfit == nil && (s.elem == nil || s.elem.hasGoName()) }

// wireTypeOf returns the OpenAPI type and format of a type as the describer spells it.
func wireTypeOf(spelled string, hasProperties bool) (wireType, format string) {
	switch {
	case hasProperties, strings.HasPrefix(spelled, "map<"):
		return "object", ""
	case strings.HasPrefix(spelled, "list<"):
		return "array", ""
	}
	if scalar, ok := model.Scalars[spelled]; ok {
		return scalar.Type, scalar.Format
	}
	return spelled, ""
}

// longKey returns the CRD's spelling of a key that is copied as it stands, and "" for any other.
func longKey(name string) string {
	if key := spec.Schema.Key(name); key != nil && (key.Plain || key.Long != "") {
		return key.Keyword()
	}
	return ""
}

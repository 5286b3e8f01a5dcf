package typereader

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	gotypes "go/types"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/gengo/v2/types"
	"sigs.k8s.io/controller-tools/pkg/markers"

	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
)

// typeUse is one use of a Go type that markers apply to: a field, an element or a declaration.
type typeUse struct {
	describer
	// specType is the type as a spec writes it, and goType as Go does.
	specType, goType string
	// stub is what controller-gen knows of the schema when it applies the markers.
	stub    apiextensionsv1.JSONSchemaProps
	pointer bool
	named   types.Name
	// basic is set for a predeclared type, and needsGoType if specType alone would give another one.
	basic, needsGoType bool
	elem, key          *typeUse
	// noSchema is set for a type that has no schema, which only +kubebuilder:validation:Schemaless excuses.
	noSchema error
}

var basicTypes = map[string]string{
	"string": "string", "bool": "bool",
	"int32": "int32", "rune": "int32", "uint32": "int32", "int64": "int64", "uint64": "int64",
	"int": "integer", "int8": "integer", "int16": "integer",
	"uint": "integer", "uint8": "integer", "byte": "integer", "uint16": "integer",
	"float64": "number", "float32": "number", "[]byte": "bytes",
}

// readUse reads a type from gengo's view of it, which may be nil, and from its syntax.
func (d describer) readUse(typ *types.Type, expr ast.Expr) (*typeUse, error) {
	if typ == nil {
		typ = &types.Type{}
	}
	s := &typeUse{describer: d}
	var err error
	switch expr := ast.Unparen(expr).(type) {
	case *ast.StarExpr:
		if s, err = d.readUse(typ.Elem, expr.X); err == nil && s.pointer {
			err = fmt.Errorf("%s is a pointer to a pointer", gotypes.ExprString(expr))
		} else if err == nil {
			s.pointer = true
		}
	case *ast.ArrayType:
		if s.elem, err = d.readUse(typ.Elem, expr.Elt); err == nil {
			s.setList(expr.Len != nil)
		}
	case *ast.MapType:
		if s.key, err = d.readUse(typ.Key, expr.Key); err == nil {
			s.elem, err = d.readUse(typ.Elem, expr.Value)
		}
		if err == nil {
			s.setMap()
		}
	case *ast.Ident, *ast.SelectorExpr:
		s.setNamed(typ, expr)
	case *ast.InterfaceType:
		s.noSchema = errors.New("an interface can hold anything: runtime.RawExtension is the type for any JSON")
		s.irregular("it holds an interface")
	default:
		s.noSchema = fmt.Errorf("%s has no schema: it needs a named type that JSON can hold", gotypes.ExprString(expr))
		s.irregular("it holds %s", gotypes.ExprString(expr))
	}
	return s, err
}

func (s *typeUse) setList(isArray bool) {
	if !isArray && !s.elem.pointer && (s.elem.goType == "byte" || s.elem.goType == "uint8") {
		s.elem = nil
		s.setBasic("[]byte")
		return
	}
	if isArray {
		s.irregular("it holds an array")
	}
	s.specType, s.goType, s.stub.Type = "list", "[]"+s.elem.goElement(), "array"
}

func (s *typeUse) setMap() {
	// Keys that marshal themselves are text on the wire, and something else in Go.
	if s.key.goType != "string" &&
		(s.key.basic || !s.isGenerated(s.key.named) && s.Describe(s.key.named.Package, s.key.named.Name).Opaque) {
		s.irregular("it holds a map whose keys are not strings")
		s.key = &typeUse{goType: "string"}
	}
	s.specType, s.goType, s.stub.Type = "map", "map["+s.key.goType+"]"+s.elem.goElement(), "object"
}

func (s *typeUse) goElement() string {
	if s.pointer {
		return "*" + s.goType
	}
	return s.goType
}

func (s *typeUse) setBasic(name string) {
	s.basic, s.goType, s.specType = true, name, basicTypes[name]
	s.needsGoType = name != s.specType && name != "float64" && name != "[]byte"
	s.stub.Type, s.stub.Format = wireTypeOf(s.specType, false)
}

func (s *typeUse) setNamed(typ *types.Type, expr ast.Expr) {
	written := gotypes.ExprString(expr)
	id, declared := s.writtenName(s.pkg, s.source.File, expr)
	switch {
	case declared && s.Complete && token.IsExported(id.Name) && !s.addsToTarget(id, typ.Name):
	case declared && typ.Kind != types.Builtin && typ.Name.Package != "" && id.Package == s.pkg.Path &&
		s.pkg.Specs[id.Name].Assign.IsValid():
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
		s.noSchema = fmt.Errorf("%s has no schema", written)
	}
	s.named, s.specType, s.goType, s.stub.Ref = id, id.String(), id.String(), new(string)
	if !token.IsExported(id.Name) {
		s.irregular("it holds %s, which is not an exported type", written)
	}
	switch underlying := typ.Underlying; {
	case typ.Kind == types.Builtin && declared:
		// An alias of a predeclared type has markers of its own, and is still that type.
		if !s.Complete {
			s.goType, s.needsGoType = typ.Name.Name, true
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
func (s *typeUse) addsToTarget(id, target types.Name) bool {
	alias := s.pkg.Specs[id.Name]
	if id.Package != s.pkg.Path || !alias.Assign.IsValid() || target.Package == "" {
		return false
	}
	set, _ := kubebuilder.ParseMarkers(alias.Markers, markers.DescribesType)
	own, _ := set.SchemaMarkers()
	return len(own) > 0 || alias.Description != "" &&
		alias.Description != s.Describe(target.Package, target.Name).Schema.Get("description").String()
}

// Package wire takes the model, and says how protobuf holds each of its values. Package fixed/protobuf describes the
// bytes. Users have stored them, so the form that a schema gets here must never change.
package wire

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
)

// Form is a way to encode a value. Its text ends the names of the functions in fixed/protobuf, as in ReadString.
type Form string

// The forms.
const (
	String Form = "String"
	Bytes  Form = "Bytes"
	Bool   Form = "Bool"
	Int    Form = "Int"
	Float  Form = "Float"
	List   Form = "List"
	Map    Form = "Map"
	// Object is a struct of the spec, with the properties of the structs that it embeds.
	Object Form = "Object"
	// Message is a type of Kubernetes that encodes itself.
	Message Form = "Message"
	// JSON is any other value, as JSON text.
	JSON Form = "JSON"
)

var scalarForms = map[string]Form{"string": String, "boolean": Bool, "integer": Int, "number": Float}

// Value is a schema with its form.
type Value struct {
	Form   Form
	Schema *model.Schema
	// Type is set for a Message, and for a struct, list or map that the spec declares.
	Type *model.Type
}

// Of returns how a field or an element is encoded.
func Of(s *model.Schema) Value {
	named, structure := s.GoNamed(), s.GoStructure()
	isForeign := named != nil && named.Package.External
	v := Value{Form: JSON, Schema: s}
	switch {
	case isForeign && encodesItself(named):
		v.Form, v.Type = Message, named
	case structure == nil:
	case structure.Basic == "[]byte":
		v.Form = Bytes
	case structure.Basic != "":
		v.Form = scalarForms[model.Basics[structure.Basic].Type]
	case isForeign && !isKubernetes(named):
	case structure.Shape == model.List:
		v.Form = List
	case structure.Shape == model.Map:
		v.Form = Map
	case structure.Shape == model.Struct && named != nil && !isForeign:
		v.Form = Object
	}
	if !isForeign && (v.Form == Object || v.IsCollection()) {
		v.Type = named
	}
	return v
}

// OfType returns how a type of the spec is encoded.
func OfType(t *model.Type) Value { return Of(&model.Schema{Shape: model.Ref, Type: t, Base: t.Schema}) }

func isKubernetes(t *model.Type) bool {
	return strings.HasPrefix(t.Package.ImportPath, "k8s.io/api/") || t.Package.ImportPath == model.MetaV1
}

var (
	opaqueMessages = []string{model.Time, model.MicroTime, model.Duration, model.Quantity, model.IntStr, model.ObjectMeta}
	// unfitMessages is a fixed list, so that no upgrade of Kubernetes changes the form of a type.
	unfitMessages = []string{
		// These hold an object, whose apiVersion and kind their code drops.
		"StatefulSetSpec", "AdmissionResponse",
		// These are recursive, and their code has no limit on depth.
		"WorkloadSpec", "CompositePodGroupTemplate",
		// These have no protobuf code.
		"TableColumnDefinition", "TableRow", "TableRowCondition",
	}
)

// encodesItself reports whether a type of another package has protobuf code that keeps what its JSON keeps.
func encodesItself(t *model.Type) bool {
	if t.Opaque {
		return slices.Contains(opaqueMessages, t.ID())
	}
	structure := t.Schema.Go()
	isTypeMeta := func(f *model.Field) bool { return f.Schema.GoID() == model.TypeMeta }
	isObject := slices.ContainsFunc(structure.Fields, isTypeMeta)
	return isKubernetes(t) && structure.Shape == model.Struct && !isObject && !slices.Contains(unfitMessages, t.Name)
}

// IsCollection reports whether the value has elements.
func (v Value) IsCollection() bool { return v.Form == List || v.Form == Map }

// Element returns the elements of a list or map.
func (v Value) Element() Value { return Of(v.Schema.GoStructure().Elem) }

// MessageName is the full name that a Message has in Kubernetes' .proto files.
func (v Value) MessageName() string { return strings.ReplaceAll(v.Type.ID(), "/", ".") }

// Encoding names the form, with that of the elements. Two values with one encoding can read each other's bytes.
func (v Value) Encoding() string { return v.encoding(nil) }

func (v Value) encoding(around []*model.Type) string {
	name := strings.ToLower(string(v.Form))
	switch {
	case v.Form == Message:
		return v.MessageName()
	case !v.IsCollection():
		return name
	case v.Type != nil && slices.Contains(around, v.Type):
		return "..."
	}
	return name + "<" + v.Element().encoding(append(around, v.Type)) + ">"
}

// Field is a property of an Object.
type Field struct {
	model.Property
	Value Value
}

// Key is what the field's number stands for.
func (f Field) Key() model.FieldKey {
	return model.FieldKey{Name: f.Name, Encoding: f.Value.Encoding()}
}

// Fields lists the properties that Go holds for an Object.
func (v Value) Fields() []Field {
	if v.Form != Object {
		return nil
	}
	var fields []Field
	for _, property := range model.Visible(goProperties(v.Schema, nil)) {
		fields = append(fields, Field{property, Of(property.Schema)})
	}
	return fields
}

func goProperties(s *model.Schema, via []*model.Field) (properties []model.Property) {
	for _, field := range s.GoStructure().Fields {
		if field.Inline() {
			properties = append(properties, goProperties(field.Schema, append(slices.Clip(via), field))...)
		} else {
			properties = append(properties, model.Property{Field: field, Via: via})
		}
	}
	return properties
}

// Declared lists the structs, lists and maps of the spec that the kinds of a package hold, and the kinds themselves.
// The internal version has none, since it is never encoded.
func Declared(pkg *model.Package) []Value {
	var declared []Value
	seen := map[*model.Type]bool{}
	var visit func(Value)
	visit = func(v Value) {
		if v.Form == Message || seen[v.Type] {
			return
		}
		if v.Type != nil {
			seen[v.Type], declared = true, append(declared, OfType(v.Type))
		}
		if v.IsCollection() {
			visit(v.Element())
		}
		for _, field := range v.Fields() {
			visit(field.Value)
		}
	}
	if !pkg.Internal {
		for _, kind := range pkg.Kinds {
			visit(OfType(kind.Type))
		}
	}
	return declared
}

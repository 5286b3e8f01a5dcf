package client

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

const applySuffix = "ApplyConfiguration"

// metaConfigurations has the apply configurations of apimachinery's types.
var metaConfigurations = model.Location{
	ImportPath: "k8s.io/client-go/applyconfigurations/meta/v1", Alias: "applymetav1",
}

// metaTypes are the types of apimachinery for which applyconfiguration-gen uses those configurations.
var metaTypes = strings.Fields(`Condition DeleteOptions LabelSelector LabelSelectorRequirement ManagedFieldsEntry
	ObjectMeta OwnerReference TypeMeta`)

// ApplyType is the apply configuration of a struct.
type ApplyType struct {
	// Name is that of the struct, and Configuration that of this type.
	Name, Configuration string
	Fields              []ApplyField
	Setters             []Setter
	// TypeMeta and ObjectMeta are the paths of those embedded fields, or empty.
	TypeMeta, ObjectMeta string
	// Kind is nil for any other struct.
	Kind *Kind
	// KeepsJSON is set for a type with the field ExtractedJSON, and ReadsJSON if decoding the type fills that field.
	// EmbedsJSON is set if an embedded type has JSON methods too.
	KeepsJSON, ReadsJSON, EmbedsJSON bool
}

// ApplyField is a field of an apply configuration. Name is empty for an embedded one.
type ApplyField struct{ Name, Type, Tag, Doc string }

// Setter is a With method.
type Setter struct{ Name, Doc, Parameter, Body string }

// configured returns the structs that get an apply configuration, with the kind of those that are one.
func (s *Set) configured() map[*model.Type]*Kind {
	found, seen := map[*model.Type]*Kind{}, map[*model.Type]bool{}
	var visit func(schema *model.Schema)
	visit = func(schema *model.Schema) {
		schema = schema.Go()
		if typ := schema.Type; typ != nil && !seen[typ] && !typ.Package.External && !typ.Opaque {
			if seen[typ] = true; len(typ.Schema.Go().Fields) > 0 {
				found[typ] = nil
			}
			visit(typ.Schema)
		} else if typ == nil {
			for _, child := range schema.Children() {
				visit(child)
			}
		}
	}
	var kinds []*Kind
	for _, version := range s.Versions() {
		for _, kind := range version.Kinds {
			if kinds = append(kinds, kind); kind.Applies() {
				visit(&model.Schema{Shape: model.Ref, Type: kind.Type, Base: kind.Type.Schema})
			}
		}
	}
	for _, kind := range kinds {
		if seen[kind.Type] {
			found[kind.Type] = kind
		}
	}
	return found
}

func (s *Set) addApplyJobs() {
	configured := s.configured()
	var known []Known
	for _, pkg := range s.api.Packages {
		types := slices.DeleteFunc(slices.Clone(pkg.Types), func(typ *model.Type) bool {
			_, has := configured[typ]
			return !has
		})
		if len(types) == 0 {
			continue
		}
		for _, typ := range types {
			if pkg.Group != "" {
				known = append(known, Known{kindName(typ), typ.Name + applySuffix, pkg.Location, s.applyLocation(pkg)})
			}
		}
		s.addWith("apply", s.applyLocation(pkg), nil, func(data *Data) {
			w := applyWriter{s, configured, data.file}
			for _, typ := range types {
				data.Types = append(data.Types, w.applyType(typ))
			}
		})
	}
	s.addWith("applyroot", s.Apply, nil, func(data *Data) { data.Known = known })
	s.add("applyinternal", s.ApplyInternal, nil)
}

// Known is a type that ForKind knows.
type Known struct {
	Kind, Configuration string
	API, Apply          model.Location
}

func kindName(typ *model.Type) string {
	if typ.Kind != nil {
		return typ.Kind.Resource.Kind
	}
	return typ.Name
}

// applyWriter prints the apply configurations of one file.
type applyWriter struct {
	*Set
	configured map[*model.Type]*Kind
	file       *gofile.File
}

// configuration prints the apply configuration that stands for a value's Go type, or returns "".
func (w applyWriter) configuration(s *model.Schema) string {
	typ := s.GoNamed()
	if _, has := w.configured[typ]; has {
		return w.file.Name(w.applyLocation(typ.Package), typ.Name+applySuffix)
	}
	if typ != nil && typ.Package.ImportPath == model.MetaV1 && slices.Contains(metaTypes, typ.Name) {
		return w.file.Name(metaConfigurations, typ.Name+applySuffix)
	}
	return ""
}

// unnamed returns the structure of a slice or map that has no name of its own, or nil.
func unnamed(s *model.Schema) *model.Schema {
	if s.GoNamed() == nil && s.IsGoCollection() {
		return s.GoStructure()
	}
	return nil
}

// valueType prints the type that holds a value, without a pointer to it.
func (w applyWriter) valueType(s *model.Schema) string {
	if name := w.configuration(s); name != "" {
		return name
	}
	if held := unnamed(s); held != nil && held.Elem != nil && !held.Elem.Pointer && w.configuration(held.Elem) != "" {
		if held.Shape == model.Map {
			return "map[" + w.file.KeyType(held) + "]" + w.configuration(held.Elem)
		}
		return "[]" + w.configuration(held.Elem)
	}
	return w.file.ValueType(s)
}

// keepsJSON reports whether a type's configuration keeps what its fields cannot hold. A kind does so for the whole
// object. A struct with unknown fields keeps its own, so that they move with it.
func keepsJSON(typ *model.Type) bool { return typ.Kind != nil || typ.KeepsUnknown || embedsJSON(typ) }

func embedsJSON(typ *model.Type) bool {
	return slices.ContainsFunc(typ.Schema.Go().Fields, func(field *model.Field) bool {
		return field.Embedded && keepsJSON(field.Schema.GoNamed())
	})
}

func (w applyWriter) applyType(typ *model.Type) ApplyType {
	t := ApplyType{Name: typ.Name, Configuration: typ.Name + applySuffix, Kind: w.configured[typ]}
	t.KeepsJSON, t.EmbedsJSON = keepsJSON(typ), embedsJSON(typ)
	t.ReadsJSON = typ.KeepsUnknown || t.EmbedsJSON
	for _, field := range typ.Schema.Go().Fields {
		s := field.Schema
		declared := ApplyField{Name: field.GoName, Type: "*" + w.valueType(s), Doc: gofile.CommentText(s.Text("description"))}
		options := ",omitempty"
		switch {
		case field.Inline():
			declared.Type, options = w.valueType(s), ",inline"
		case unnamed(s) != nil && !s.Pointer:
			// An empty list or map is a value to apply.
			declared.Type, options = w.valueType(s), ",omitzero"
		}
		if field.Embedded {
			declared.Name, declared.Doc = "", ""
		}
		if slices.Contains(field.JSONOptions, "string") {
			options += ",string"
		}
		declared.Tag = gofile.Quote(fmt.Sprintf("json:%q", field.Name+options))
		t.Fields = append(t.Fields, declared)
	}
	w.addSetters(&t, typ.Schema.Go(), place{path: "b", isConfiguration: true})
	return t
}

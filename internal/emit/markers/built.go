package markers

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// built is a schema as controller-gen builds it. Nil stands for a Go type that it cannot read.
type built struct {
	keywords jsonval.Object
	// elem is set for a list or map, and fields for a struct.
	elem   *built
	fields *model.Type
	// open is set where a marker replaces a keyword. Otherwise the keywords come from a named type, and stay.
	open bool
	// untyped is set where controller-gen does not yet know the schema's type when it applies the markers.
	untyped bool
}

// fromGoType returns what controller-gen builds from the Go type of s alone, as a package declares it.
func (p *Plan) fromGoType(s *model.Schema, from *model.Package) *built {
	switch held := s.Go(); held.Shape {
	case model.Ref:
		// controller-gen reads time.Time as a struct, and fails on its fields. It takes a GroupVersion for an object.
		if id := held.Type.ID(); id == "time.Time" || id == model.GroupVersion ||
			held.Type.Package.External && p.isRecursive(held.Type) {
			return nil
		}
		return p.reference(held.Type, from)
	case model.List, model.Map:
		elem := p.fromGoType(held.Elem, from)
		if elem == nil {
			return nil
		}
		keywords := jsonval.Object{"type": "array"}
		if held.Shape == model.Map {
			keywords["type"] = "object"
		}
		return &built{keywords: keywords, elem: elem, open: true}
	case model.Leaf:
		keywords := jsonval.Object{"type": model.Basics[held.Basic].Type}
		if format := formats[held.Basic]; format != "" {
			keywords["format"] = format
		}
		return &built{keywords: keywords, open: true}
	default:
		return nil
	}
}

// isRecursive reports whether a type has a cycle in it, where controller-gen would leave an empty schema.
func (p *Plan) isRecursive(t *model.Type) (found bool) {
	if len(p.recursive) > 0 {
		t.Schema.Reach(map[*model.Schema]bool{}, func(s *model.Schema) { found = found || s.MaxDepth > 0 })
	}
	return found
}

// formats has the OpenAPI format that controller-gen gives a predeclared type.
var formats = map[string]string{
	"[]byte": "byte", "int32": "int32", "rune": "int32", "uint32": "int32", "int64": "int64", "uint64": "int64",
}

func (p *Plan) reference(t *model.Type, from *model.Package) *built {
	local := t.Package.ImportPath == from.ImportPath
	structure := t.Schema.GoStructure()
	isScalar := !t.Opaque && structure != nil && structure.Shape == model.Leaf && structure.Basic != "[]byte"
	if local && t.IsAlias() && !t.Package.External {
		// controller-gen goes straight to the other type, and fails if that is a scalar of another package.
		if t = t.Schema.Go().Type; isScalar && (t.IsAlias() || t.Package.ImportPath != from.ImportPath) {
			return nil
		}
	}
	var b *built
	if t.Package.External {
		b = fromExternal(t.Schema)
	} else if planned := p.planType(t); planned != nil {
		b = planned.built
	}
	// controller-gen takes every named slice for an array, also one of bytes.
	isSlice := t.Copy == model.CopyClone ||
		!t.Opaque && structure != nil && (structure.Shape == model.List || structure.Basic == "[]byte")
	if b == nil || isSlice && b.keywords["type"] != "array" {
		return nil
	}
	typed := isScalar && local || !t.Opaque && structure != nil && structure.Elem != nil
	return &built{keywords: maps.Clone(b.keywords), elem: b.elem, fields: b.fields, untyped: !typed}
}

// fromExternal returns what controller-gen builds from a type of another package. That is the type's own schema,
// because kindsmith has read the type as controller-gen does.
func fromExternal(s *model.Schema) *built {
	b := &built{keywords: wanted(s)}
	if structure := s.Underlying(); len(structure.Fields) > 0 {
		b.fields = &model.Type{Schema: structure, Package: &model.Package{External: true}}
	}
	if len(b.keywords) == 0 {
		return nil
	}
	if elem := s.Element(); elem != nil {
		if b.elem = fromExternal(elem); b.elem == nil {
			return nil
		}
	}
	return b
}

// declared returns what controller-gen builds from a type's declaration, without its comment.
func (p *Plan) declared(t *model.Type) *built {
	structure := t.Schema.Go()
	if structure.Shape != model.Struct {
		return p.fromGoType(t.Schema, t.Package)
	}
	b := &built{keywords: jsonval.Object{"type": "object"}, fields: t, open: true}
	var required []string
	for _, field := range structure.Fields {
		if !field.Inline() {
			if field.Required {
				required = append(required, field.Name)
			}
			continue
		}
		embedded := p.fromGoType(field.Schema, t.Package)
		if embedded == nil {
			return nil
		}
		required = append(required, jsonval.Strings(embedded.keywords["required"])...)
		maps.DeleteFunc(embedded.keywords, func(name string, _ any) bool {
			return model.IsAnnotation(name) || name == "required"
		})
		b.open = false
		b.merge(embedded.keywords)
	}
	if slices.Sort(required); len(required) > 0 {
		b.keywords["required"] = jsonval.List(slices.Compact(required))
	}
	return b
}

// isReplaced reports whether a use's keyword takes the place of its type's.
func isReplaced(name string) bool {
	return model.IsAnnotation(name) || name == openapi.ListType || name == openapi.ListMapKeys || name == openapi.MapType
}

// merge lays the keywords of markers over b. Two values of a keyword that both stay go under allOf.
func (b *built) merge(expressed jsonval.Object) {
	first, second := jsonval.Object{}, jsonval.Object{}
	for name, value := range expressed {
		old, has := b.keywords[name]
		switch {
		case name == openapi.Validations:
			b.keywords[name] = slices.Concat(value.([]any), jsonval.Get[[]any](old))
		case value == "" && name != "default" && name != "example":
			delete(b.keywords, name)
		case !has || b.open || isReplaced(name):
			b.keywords[name] = value
		case name != "enum" && !jsonval.Equal(old, value):
			first[name], second[name] = old, value
			delete(b.keywords, name)
		}
	}
	if len(first) > 0 {
		b.keywords["allOf"] = slices.Concat(jsonval.Get[[]any](b.keywords["allOf"]), []any{first, second})
	}
}

// describe gives b the description that controller-gen reads in a doc comment.
func (b *built) describe(doc string) {
	if description := readDoc(doc); description != "" {
		b.keywords["description"] = description
	}
}

// fits reports whether markers can lead from what a Go type gives toward a field's schema.
func fits(b *built, s *model.Schema) bool {
	if b == nil || !b.open && b.keywords["type"] != s.Value("type") {
		return false
	}
	return sameStructure(b, s)
}

// sameStructure reports whether b has the elements and properties that s has.
func sameStructure(b *built, s *model.Schema) bool {
	structure := s.Underlying()
	switch {
	case b.elem != nil || s.Element() != nil:
		return b.elem != nil && s.Element() != nil && b.keywords["type"] == s.Value("type") &&
			sameStructure(b.elem, s.Element())
	case b.fields == nil:
		return len(structure.Fields) == 0
	case b.fields.Schema == structure:
		return true
	}
	return b.fields.Package.External &&
		maps.EqualFunc(expand.Schema(b.fields.Schema).Properties, expand.Schema(s).Properties, (*openapi.Schema).Equal)
}

// elementKey is the keyword under which a collection has its elements.
func elementKey(keywords jsonval.Object) string {
	if keywords["type"] == "array" {
		return "items"
	}
	return "additionalProperties"
}

// tree returns the whole of a schema that controller-gen builds.
func (p *Plan) tree(b *built) jsonval.Object {
	schema := maps.Clone(b.keywords)
	if b.elem != nil {
		schema[elementKey(schema)] = p.tree(b.elem)
	}
	if b.fields != nil {
		schema["properties"] = p.properties(b.fields)
	}
	return schema
}

func (p *Plan) properties(t *model.Type) jsonval.Object {
	if t.Package.External {
		return jsonval.Get[jsonval.Object](expand.Schema(t.Schema).JSON(), "properties")
	}
	properties := jsonval.Object{}
	for _, field := range goFields(t) {
		if field.Inline() {
			maps.Copy(properties, p.properties(field.Schema.GoNamed()))
		} else if b := p.fields[field].built; b != nil {
			properties[field.Name] = overHidden(p.tree(b), jsonval.Get[jsonval.Object](properties, field.Name))
		}
	}
	return properties
}

// overHidden merges a field with the embedded one that it hides, if any. The hidden field's description wins.
func overHidden(own, hidden jsonval.Object) jsonval.Object {
	if hidden != nil {
		maps.DeleteFunc(own, func(name string, _ any) bool { return model.IsAnnotation(name) })
		maps.Copy(own, hidden)
	}
	return own
}

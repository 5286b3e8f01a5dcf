package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// goShaper decides how Go holds each value: by pointer or not, with which JSON options, and
// with its unknown fields or not.
type goShaper struct {
	*schemaIndex
	diags *diag.List
	zeros zeroCache
}

// shapeGo needs the defaults to have been read: a field with one may be absent.
func shapeGo(index *schemaIndex, diags *diag.List) {
	g := &goShaper{index, diags, zeroCache{}}
	g.markUnknownFields()
	g.shapeFields()
}

// shapeFields decides which fields are required, which are pointers, and what their JSON tags leave out.
func (g *goShaper) shapeFields() {
	for element, pointer := range g.pointerElements {
		holdsNull := element.IsGoCollection() || element.GoID() == model.RawExtension
		element.Pointer = element.Pointer || isSet(pointer) || pointer == nil && element.Flag("nullable") && !holdsNull
	}
	for _, parsed := range g.schemas {
		s := parsed.schema
		for _, field := range s.Fields {
			field.Required = field.Required || slices.ContainsFunc(s.Required, func(name model.Located[string]) bool {
				return name.Value == field.Name
			})
			if settings, written := g.fields[field]; written {
				g.shapeField(field, settings)
			}
		}
		if s.Pos.File != "" && s.Shape == model.Struct {
			g.checkProperties(s)
		}
	}
	for kind := range g.kinds {
		g.shapeRoot(kind.Type.Schema)
	}
}

func (g *goShaper) shapeField(field *model.Field, settings fieldSettings) {
	s := field.Schema
	mayBeAbsent := !field.Required || field.Gate != "" || s.Value("default") != nil
	switch {
	case settings.pointer != nil:
		s.Pointer = *settings.pointer
	case !field.Inline() && !s.IsGoCollection():
		s.Pointer = s.Pointer || mayBeAbsent && !settings.values || !mayBeAbsent && s.Flag("nullable")
	}
	switch {
	case settings.tagged:
	case field.Inline():
		field.JSONOptions = []string{"inline"}
	case !mayBeAbsent:
	case s.Pointer || settings.omitEmpty || !s.IsGoCollection() && !s.IsGoStruct():
		field.JSONOptions = []string{"omitempty"}
	default:
		field.JSONOptions = []string{"omitzero"}
	}
	if field.Embedded && field.Pos.File != "" {
		g.checkEmbedded(field)
	}
}

// shapeRoot makes Spec and Status values, unless a zero one is a valid object that must not count as absent.
func (g *goShaper) shapeRoot(root *model.Schema) {
	for _, field := range root.Fields {
		s, settings := field.Schema, g.fields[field]
		if field.Name != "spec" && field.Name != "status" || settings.pointer != nil || !s.Pointer ||
			field.Required && s.Flag("nullable") {
			continue
		}
		if zero := g.zeros.of(s); zero.valid && !zero.empty {
			continue
		}
		s.Pointer = false
		if !settings.tagged && !settings.omitEmpty {
			field.JSONOptions = []string{"omitzero"}
		}
	}
}

func (g *goShaper) checkEmbedded(field *model.Field) {
	s := field.Schema
	typ := s.Go().Type
	named := s.GoNamed()
	switch {
	case s.Underlying().Broken || s.Broken:
	case typ == nil || named == nil || field.Inline() && (s.Underlying().Shape != model.Struct || !s.IsGoStruct()):
		g.diags.Errorf(field.Pos, diag.InvalidValue, "only a type with properties can be embedded").
			WithHint("make this a property")
		breakSchema(s)
	case named.Opaque && (field.Inline() || named.ID() != model.ObjectMeta), named.KeepsUnknown && !field.Inline():
		g.diags.Errorf(field.Pos, diag.GoType,
			"%s has JSON methods of its own, which would take over the struct that embeds it", typ.Name).
			WithHint("make this a plain property")
	default:
		field.GoName = typ.Name
	}
}

// checkProperties reports a name that an object has twice through what it embeds.
// A property may hide a more deeply embedded one of the same Go type.
func (g *goShaper) checkProperties(s *model.Schema) {
	if !slices.ContainsFunc(s.Fields, (*model.Field).Inline) {
		return
	}
	type use struct {
		pos    diag.Pos
		depth  int
		schema *model.Schema
	}
	seen := map[string][]use{}
	var visit func(object *model.Schema, via diag.Pos, depth int) bool
	visit = func(object *model.Schema, via diag.Pos, depth int) bool {
		for _, field := range object.Underlying().Fields {
			pos := via.Or(field.Pos)
			name := field.Name
			if field.Inline() {
				name = "embedded " + field.Schema.GoID()
			}
			clashes := func(other use) bool {
				return field.Inline() || other.depth == depth || !other.schema.SameGoType(field.Schema)
			}
			if i := slices.IndexFunc(seen[name], clashes); i >= 0 {
				g.diags.Errorf(pos.Or(s.Pos), diag.Duplicate,
					"the object already has %q, from %s", name, seen[name][i].pos.Or(s.Pos)).
					WithHint("Go would drop one of them: remove or rename it")
				return false
			}
			seen[name] = append(seen[name], use{pos, depth, field.Schema})
			if field.Inline() && !field.Schema.Underlying().Broken && !visit(field.Schema, pos, depth+1) {
				return false
			}
		}
		return true
	}
	if !visit(s, diag.Pos{}, 0) {
		s.Fields, s.Broken = slices.DeleteFunc(slices.Clone(s.Fields), (*model.Field).Inline), true
	}
}

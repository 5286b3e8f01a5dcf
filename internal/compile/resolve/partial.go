package resolve

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
)

// partials declares the partial copies of types that one package needs. A type of Kubernetes cannot hold a partial
// value: it would write what its JSON tags do not leave out, such as `containers: null`.
type partials struct {
	index  *schemaIndex
	pkg    *specPackage
	copies map[partialKey]*model.Type
	// pos is that of the `partial` that is being applied.
	pos diag.Pos
}

// partialKey is a type, with the properties that identify it as the item of a list.
type partialKey struct {
	typ  *model.Type
	keys string
}

// demandingKeywords can ask for a property to be there, as `required` does.
var demandingKeywords = append([]string{"minProperties"}, model.Junctors...)

// makePartial applies `partial: true`. The Go shapes have to be decided.
func makePartial(index *schemaIndex, diags *diag.List) {
	stated := map[*model.Schema]diag.Pos{}
	for _, parsed := range index.schemas {
		if isSet(parsed.block.Flag("partial")) && !parsed.schema.Underlying().Broken {
			stated[parsed.schema] = parsed.block.Get("partial").Pos
		}
	}
	if len(stated) == 0 || diags.Errors() > 0 {
		return
	}
	for _, pkg := range index.packages {
		p := &partials{index: index, pkg: pkg, copies: map[partialKey]*model.Type{}}
		for _, typ := range pkg.Types {
			typ.Schema.Walk(func(s *model.Schema) {
				pos, isPartial := stated[s]
				switch p.pos = pos; {
				case !isPartial:
				case typ.Kind != nil && s == typ.Schema, s.Underlying().Shape == model.Leaf, s.GoStructure() != s.Underlying():
					diags.Errorf(pos, diag.Conflict, "only an object with properties, or a list or map of them, can be partial").
						WithHint("put `partial` on such a property, without `go.type`")
				default:
					whole := snapshot(s)
					p.relaxInside(s, nil, true)
					addFieldMerge(typ, s, whole)
				}
			})
		}
		p.name()
		for _, partial := range p.copies {
			whole := partial.PartialOf
			if canBeNamed(whole) {
				addMerge(partial, model.Merge{Whole: &model.Schema{Shape: model.Ref, Type: whole, Base: whole.Schema}})
			}
		}
	}
}

// relaxInside makes the fields below s optional. own is set where s is written under the `partial` itself, so that
// its inline types can be changed in place. Any other type is copied first.
func (p *partials) relaxInside(s *model.Schema, keys []string, own bool) {
	switch {
	case s.Type != nil && s.Type.Inline() && own:
		p.relax(s.Base, keys, own)
	case s.Type != nil && needsPartial(s.Type, keys, map[*model.Type]bool{}):
		s.Type = p.copyOf(s.Type, keys)
		s.Base = s.Type.Schema
		for refined := s; refined.Elem != nil; refined = refined.Elem {
			refined.Elem.Base = refined.Base.Element()
		}
	case s.Elem != nil && s.Shape != model.Ref:
		p.relax(s.Elem, s.ListKeys(), own)
	}
	for _, field := range s.Fields {
		switch {
		case field.Inline():
			p.relax(field.Schema, keys, own)
		case !slices.Contains(keys, field.Name):
			p.relax(field.Schema, nil, own)
			field.Required, field.Embedded = false, false
			field.Schema.Pointer = !field.Schema.IsGoCollection()
			omit := "omitempty"
			if !field.Schema.Pointer {
				omit = "omitzero"
			}
			field.JSONOptions = append(slices.DeleteFunc(slices.Clone(field.JSONOptions), isOmitOption), omit)
		}
	}
}

func isOmitOption(option string) bool { return option == "omitempty" || option == "omitzero" }

// relax removes each constraint of s that asks for a value to be there. The properties in keys stay required.
func (p *partials) relax(s *model.Schema, keys []string, own bool) {
	if s.Value("default") != nil {
		setKeyword(s, "default", nil, s.Pos)
	}
	if s.GoStructure() != s.Underlying() {
		return
	}
	if s.Underlying().Shape != model.Leaf {
		// Rules and junctors count on the fields that were required.
		s.Rules, s.Unions, s.Known = nil, nil, nil
		isNoKey := func(name model.Located[string]) bool { return !slices.Contains(keys, name.Value) }
		s.Required = slices.DeleteFunc(s.Required, isNoKey)
		for _, keyword := range demandingKeywords {
			delete(s.Keywords, keyword)
		}
	}
	p.relaxInside(s, keys, own)
}

// needsPartial reports whether a type requires or defaults a value, or has a field that Go writes even if it is unset.
func needsPartial(typ *model.Type, keys []string, seen map[*model.Type]bool) bool {
	if seen[typ] || typ.Opaque || typ.ID() == model.ObjectMeta || typ.Schema.Underlying().Shape == model.Leaf {
		return false
	}
	seen[typ] = true
	var asks func(s *model.Schema, keys []string) bool
	asks = func(s *model.Schema, keys []string) bool {
		states := func(keyword string) bool { return s.Keywords[keyword].Value != nil }
		switch {
		case s.Value("default") != nil:
			return true
		case s.GoStructure() != s.Underlying() || s.Underlying().Shape == model.Leaf:
			return false
		case len(s.Rules) > 0 || len(s.Unions) > 0 || slices.ContainsFunc(demandingKeywords, states):
			return true
		case s.Type != nil:
			return needsPartial(s.Type, keys, seen)
		case s.Elem != nil:
			return asks(s.Elem, s.ListKeys())
		}
		return slices.ContainsFunc(s.Fields, func(field *model.Field) bool {
			if field.Inline() {
				return asks(field.Schema, keys)
			}
			return !slices.Contains(keys, field.Name) && (field.Required || !field.OmitsZero() || asks(field.Schema, nil))
		})
	}
	defer delete(seen, typ)
	return asks(typ.Schema, keys)
}

// copyOf returns the partial copy of a type.
func (p *partials) copyOf(typ *model.Type, keys []string) *model.Type {
	key := partialKey{typ, strings.Join(slices.DeleteFunc(slices.Clone(keys), func(name string) bool {
		return typ.Schema.Property(name) == nil
	}), ",")}
	if p.copies[key] == nil {
		partial := &model.Type{
			Name: "Partial" + typ.Name, SpecName: "Partial" + typ.Name, Package: p.pkg.Package, Pos: p.pos,
			Schema: p.clone(typ.Schema), PartialOf: typ, KeepsUnknown: typ.KeepsUnknown,
		}
		p.copies[key], p.pkg.Types = partial, append(p.pkg.Types, partial)
		p.relax(partial.Schema, keys, false)
	}
	return p.copies[key]
}

// clone copies a schema and what is written inside it.
func (p *partials) clone(s *model.Schema) *model.Schema {
	c := *s
	c.Keywords, c.Fields = maps.Clone(s.Keywords), nil
	c.Required, c.Rules = slices.Clone(s.Required), slices.Clone(s.Rules)
	if s.Elem != nil {
		c.Elem = p.clone(s.Elem)
	}
	for _, field := range s.Fields {
		copied := *field
		copied.Schema, copied.Tags, copied.Markers = p.clone(field.Schema), nil, nil
		c.Fields = append(c.Fields, &copied)
	}
	p.index.schemas = append(p.index.schemas, parsedSchema{schema: &c})
	return &c
}

// name tells apart the copies that have one name: by their packages, and then by their keys.
func (p *partials) name() {
	qualifiers := []func(partialKey) string{
		func(key partialKey) string { return "Partial" + naming.Exported(key.typ.Package.Alias) + key.typ.Name },
		func(key partialKey) string { return p.copies[key].Name + naming.Exported(key.keys) },
	}
	for i, qualify := range qualifiers {
		renamed := map[*model.Type]string{}
		for key, partial := range p.copies {
			for otherKey, other := range p.copies {
				clashes := other != partial && other.Name == partial.Name
				if clashes && (i == 0 && otherKey.typ != key.typ || i > 0 && key.keys != "") {
					renamed[partial] = qualify(key)
				}
			}
		}
		for partial, name := range renamed {
			partial.Name, partial.SpecName = name, name
		}
	}
	for _, typ := range p.pkg.Types {
		for _, field := range typ.Schema.Fields {
			if inner := field.Schema.Type; field.Embedded && inner != nil && inner.PartialOf != nil {
				field.GoName = inner.Name
			}
		}
	}
}

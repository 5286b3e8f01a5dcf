package history

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// pairFields says how to convert two fields whole.
func (m *matcher) pairFields(fields [2]*model.PairedField, rules []rule) *model.ValuePair {
	schemas := [2]*model.Schema{fields[model.Before].Schema, fields[model.After].Schema}
	switch move := m.moveOf(fields[model.Before]); {
	case fields[model.Before].IsUnknownFields():
		return pairUnknownFields(fields)
	case move != nil:
		return m.pairDeclared(schemas, move)
	case compatible(schemas[model.Before], schemas[model.After], 0):
		return m.pairValues(schemas, rules)
	case len(rules) == 0 && !m.hasTypeHook(fields):
		if value := m.pairUndeclared(schemas); value != nil {
			return value
		}
	}
	for _, r := range rules {
		m.diags.Errorf(r.pos, diag.Moved, "this path is inside %s, which changes its type", fields[model.After].Path).
			WithHint("leave it out: your function converts the whole field")
	}
	return &model.ValuePair{Method: model.ByHook, Schemas: schemas, Hooks: m.typeHooks(fields)}
}

func pairUnknownFields(fields [2]*model.PairedField) *model.ValuePair {
	value := &model.ValuePair{Schemas: [2]*model.Schema{model.UnknownFieldsSchema, model.UnknownFieldsSchema}}
	for _, s := range model.Sides {
		others := propertyNames(fields[s.Other()].Parent.Schema)
		value.Declared[s] = slices.DeleteFunc(propertyNames(fields[s].Parent.Schema), func(name string) bool {
			return slices.Contains(others, name)
		})
		if len(value.Declared[s]) > 0 {
			value.Method = model.ByUnknownFields
		}
	}
	return value
}

// maxCollectionDepth ends the comparison of collections that hold themselves, which then need a hook.
const maxCollectionDepth = 32

// compatible reports whether one value can be turned into the other without a hook. Any two named structs can.
func compatible(a, b *model.Schema, depth int) bool {
	switch shape := a.GoShape(); {
	case a.SameGoType(b):
		return true
	case shape != b.GoShape() || depth > maxCollectionDepth:
		return false
	case shape == model.Struct:
		return a.GoNamed() != nil && b.GoNamed() != nil
	case shape != model.Leaf:
		return compatible(elementOf(a), elementOf(b), depth+1)
	case a.GoStructure() == nil || b.GoStructure() == nil:
		return isWideIntOrString(a) && isWideIntOrString(b)
	}
	return a.GoBasic() == b.GoBasic()
}

func isWideIntOrString(s *model.Schema) bool {
	return s.GoNamed() != nil && s.GoNamed().IsWideIntOrString()
}

func (p *pairer) pairValues(schemas [2]*model.Schema, rules []rule) *model.ValuePair {
	a, b := schemas[model.Before], schemas[model.After]
	value := &model.ValuePair{Schemas: schemas}
	switch shape := a.GoShape(); {
	case len(rules) == 0 && a.SameGoType(b):
		value.Method = model.ByCopy
	case shape == model.Leaf:
		value.Method = model.ByCast
	case shape == model.Struct:
		value.Method = model.ByFunction
		value.Structs = p.pairStructs([2]*model.Type{a.GoNamed(), b.GoNamed()}, rules)
	default:
		value.Method = model.ByItems
		if shape == model.Map {
			value.Method = model.ByEntries
		}
		value.Element = p.pairValues([2]*model.Schema{elementOf(a), elementOf(b)}, elementRules(rules))
	}
	return value
}

// elementRules returns the rules of a list or map as seen from inside an element.
func elementRules(rules []rule) []rule {
	var inner []rule
	for _, r := range rules {
		// The move of a list that is an element names no field.
		r = r.below([2]openapi.Path{{openapi.Each}, {openapi.Each}})
		if len(r.paths[model.Before])+len(r.paths[model.After]) > 0 {
			inner = append(inner, r)
		}
	}
	return inner
}

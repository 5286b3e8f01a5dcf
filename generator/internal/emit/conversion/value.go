package conversion

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// method is a way to convert a value.
type method int

const (
	// byCopy is for two values of one Go type, and byCast for two types with the same scalar under them.
	byCopy method = iota
	byCast
	byFunction
	byItems
	byEntries
	byUnknownFields
	byHook
)

// valuePair is a value in two neighbouring versions, and the way between them.
type valuePair struct {
	how     method
	schemas [2]*model.Schema
	// structs is set for byFunction, and element for byItems and byEntries.
	structs *structPair
	element *valuePair
	// hooks are by the side that they convert from.
	hooks [2]*hook
	// declared are, for byUnknownFields, the names that only one side has a field for.
	declared [2][]string
}

// pairFields says how to convert two fields whole.
func (m *matcher) pairFields(nodes [2]*node, rules []rule) *valuePair {
	schemas := [2]*model.Schema{nodes[before].Schema, nodes[after].Schema}
	switch {
	case nodes[before].isUnknownFields():
		return pairUnknownFields(nodes)
	case compatible(schemas[before], schemas[after], 0):
		return m.pairValues(schemas, rules, ownerName(nodes[after])+nodes[after].GoName)
	}
	for _, r := range rules {
		m.diags.Errorf(r.pos, diag.Moved, "this path is inside %s, which changes its type", nodes[after].path).
			WithHint("leave it out: your function converts the whole field")
	}
	return &valuePair{how: byHook, schemas: schemas, hooks: m.typeHooks(nodes)}
}

func pairUnknownFields(nodes [2]*node) *valuePair {
	value := &valuePair{schemas: [2]*model.Schema{gofile.UnknownFields, gofile.UnknownFields}}
	for _, s := range sides {
		others := propertyNames(nodes[s.other()].parent.Schema)
		value.declared[s] = slices.DeleteFunc(propertyNames(nodes[s].parent.Schema), func(name string) bool { return slices.Contains(others, name) })
		if len(value.declared[s]) > 0 {
			value.how = byUnknownFields
		}
	}
	return value
}

// maxCollectionDepth ends the comparison of collections that hold themselves, which then need a hook.
const maxCollectionDepth = 32

// compatible reports whether one value can be turned into the other by rule. Any two named structs can.
func compatible(a, b *model.Schema, depth int) bool {
	switch shape := shapeOf(a); {
	case a.SameGoType(b):
		return true
	case shape != shapeOf(b) || depth > maxCollectionDepth:
		return false
	case shape == model.Struct:
		return a.GoNamed() != nil && b.GoNamed() != nil
	case shape != model.Leaf:
		return compatible(elementOf(a), elementOf(b), depth+1)
	case a.GoStructure() == nil || b.GoStructure() == nil:
		return isWideIntOrString(a) && isWideIntOrString(b)
	}
	return basicOf(a) == basicOf(b)
}

func isWideIntOrString(s *model.Schema) bool {
	return s.GoNamed() != nil && s.GoNamed().IsWideIntOrString()
}

func (p *planner) pairValues(schemas [2]*model.Schema, rules []rule, place string) *valuePair {
	a, b := schemas[before], schemas[after]
	value := &valuePair{schemas: schemas}
	switch shape := shapeOf(a); {
	case len(rules) == 0 && a.SameGoType(b):
		value.how = byCopy
	case shape == model.Leaf:
		value.how = byCast
	case shape == model.Struct:
		value.how, value.structs = byFunction, p.pairStructs([2]*model.Type{a.GoNamed(), b.GoNamed()}, rules, place)
	default:
		value.how = byItems
		if shape == model.Map {
			value.how = byEntries
		}
		value.element = p.pairValues([2]*model.Schema{elementOf(a), elementOf(b)}, elementRules(rules), place)
	}
	return value
}

// elementRules returns the rules of a list or map as seen from inside an element.
func elementRules(rules []rule) []rule {
	var inner []rule
	for _, r := range rules {
		// The move of a list that is an element names no field.
		if r = r.below([2]path{{each}, {each}}); len(r.paths[before])+len(r.paths[after]) > 0 {
			inner = append(inner, r)
		}
	}
	return inner
}

// stashes reports whether converting the value can lose something. It is final after planner.settle.
func (v *valuePair) stashes() bool {
	switch v.how {
	case byFunction:
		return v.structs.stashes
	case byItems, byEntries:
		return v.element.stashes() || v.element.losesNil(before) || v.element.losesNil(after)
	default:
		return v.how == byHook || v.how == byUnknownFields
	}
}

// losesNil reports whether an element can be nil on one side only.
func (v *valuePair) losesNil(s side) bool {
	return v.schemas[s].Pointer && !v.schemas[s.other()].Nilable()
}

// keys returns the fields that identify an item of a list in both versions, on the side after. It is nil if none do.
func (v *valuePair) keys() []*node {
	if v.element.how != byFunction {
		return nil
	}
	var keys []*node
	for _, s := range []side{after, before} {
		var found []*node
		names := v.schemas[s].ListKeys()
		for _, name := range names {
			if field := v.element.structs.roots[s].child(name); field != nil && field.canBeKey() {
				found = append(found, field.on(after))
			}
		}
		for _, field := range found {
			if len(found) == len(names) && !slices.Contains(keys, field) {
				keys = append(keys, field)
			}
		}
	}
	return keys
}

func (n *node) canBeKey() bool {
	return n.value != nil && n.value.how != byHook && shapeOf(n.Schema) == model.Leaf && len(n.pointers())+len(n.twin.pointers()) == 0
}

// on returns n or its twin.
func (n *node) on(s side) *node {
	if n.side == s {
		return n
	}
	return n.twin
}

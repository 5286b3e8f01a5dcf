package crd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/jsonval"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/yamldoc"
)

// The limits on expanded schemas. An API server stores at most 1.5 MiB.
const (
	MaxNodes      = 50_000
	MaxBytes      = 16 << 20
	MaxTotalBytes = 128 << 20
)

// nodeOverhead is about what the indentation and the keys of one node take in YAML.
const nodeOverhead = 50

// expansion is a schema as it stands in a CRD.
type expansion struct {
	object jsonval.Object
	// nodes and bytes count each shared subtree as often as it is used, and height is the deepest nesting.
	nodes, bytes, height int
	// counted is set if the result depends on the levels that recursive types have left.
	counted bool
}

// add counts a part that lies some levels below x.
func (x *expansion) add(part expansion, levels int) {
	x.nodes, x.bytes = x.nodes+part.nodes, x.bytes+part.bytes
	x.height, x.counted = max(x.height, part.height+levels), x.counted || part.counted
}

type expansionKey struct {
	schema *model.Schema
	hidden bool
	// properties is set for the properties of a struct alone.
	properties bool
}

// expander spells out references. What does not depend on its place is expanded once and shared.
type expander struct {
	done map[expansionKey]expansion
	// levels counts how often each type with a maxDepth is open.
	levels           map[*model.Schema]int
	depth, work, sum int
	exceeded         string
}

func newExpander() *expander {
	return &expander{done: map[expansionKey]expansion{}, levels: map[*model.Schema]int{}}
}

// Expand returns one schema as it stands in a CRD. The result must not be changed.
func Expand(s *model.Schema) jsonval.Object { return newExpander().expand(s, false).object }

// root returns the schema of a kind, or else the limit that it is past.
func (e *expander) root(kind *model.Kind) (schema jsonval.Object, exceeded string) {
	e.work = 0
	s := kind.Type.Schema
	expanded := e.expand(s, false)
	if e.sum += expanded.bytes; e.sum > MaxTotalBytes {
		e.exceed(fmt.Sprintf("the size limit of %d MiB for all CRDs together", MaxTotalBytes>>20))
	}
	if e.exceeded != "" {
		return nil, e.exceeded
	}
	schema = maps.Clone(expanded.object)
	properties := maps.Clone(jsonval.Get[jsonval.Object](schema["properties"]))
	properties["metadata"] = jsonval.Object{"type": "object"}
	for name, stated := range kind.Meta {
		merged := maps.Clone(jsonval.Get[jsonval.Object](properties[name]))
		maps.Copy(merged, e.expand(stated, s.HidesDescriptions()).object)
		properties[name] = merged
	}
	schema["properties"] = properties
	setRules(schema, s.RootRules())
	return schema, e.exceeded
}

func (e *expander) exceed(limit string) { e.exceeded = cmp.Or(e.exceeded, limit) }

// expand expands s. hidden leaves out its description.
func (e *expander) expand(s *model.Schema, hidden bool) expansion {
	key := expansionKey{schema: s, hidden: hidden}
	if known, ok := e.done[key]; ok {
		return known
	}
	e.work++
	e.checkLimits(expansion{nodes: e.work, height: e.depth})
	if e.exceeded != "" {
		return expansion{object: jsonval.Object{}}
	}
	result := expansion{object: s.Effective(), nodes: 1}
	if hidden {
		delete(result.object, "description")
	}
	bounded := BoundedTypes(s, nil)
	result.counted = len(bounded) > 0
	if slices.ContainsFunc(bounded, func(typ *model.Schema) bool { return e.levels[typ] >= typ.MaxDepth }) {
		result.object = cutOff(result.object)
	} else {
		setList(result.object, "required", s.RequiredNames())
		setRules(result.object, s.AllRules())
		result.bytes = jsonSize(result.object) + nodeOverhead
		e.open(bounded, 1)
		e.addChildren(&result, s, hidden || s.HidesDescriptions())
		e.open(bounded, -1)
	}
	if e.checkLimits(result); !result.counted {
		e.done[key] = result
	}
	return result
}

func (e *expander) open(bounded []*model.Schema, step int) {
	e.depth += step
	for _, typ := range bounded {
		e.levels[typ] += step
	}
}

func (e *expander) checkLimits(x expansion) {
	switch {
	case x.height > yamldoc.MaxDepth:
		e.exceed(fmt.Sprintf("the nesting limit of %d levels", yamldoc.MaxDepth))
	case x.nodes > MaxNodes:
		e.exceed(fmt.Sprintf("the size limit of %d nodes", MaxNodes))
	case x.bytes > MaxBytes:
		e.exceed(fmt.Sprintf("the size limit of %d MiB", MaxBytes>>20))
	}
}

func (e *expander) addChildren(parent *expansion, s *model.Schema, hidden bool) {
	child := func(s *model.Schema) jsonval.Object {
		x := e.expand(s, hidden)
		parent.add(x, 1)
		return x.object
	}
	switch s.Underlying().Shape {
	case model.List:
		parent.object["items"] = withKeys(child(s.Element()), s)
	case model.Map:
		parent.object["additionalProperties"] = child(s.Element())
	case model.Struct:
		properties := e.properties(s.Underlying(), hidden)
		parent.add(properties, 0)
		setObject(parent.object, "properties", properties.object)
	case model.Leaf, model.Ref:
	}
}

// properties expands the properties of a struct, which all of its uses share.
func (e *expander) properties(s *model.Schema, hidden bool) expansion {
	key := expansionKey{schema: s, hidden: hidden, properties: true}
	if known, ok := e.done[key]; ok {
		return known
	}
	result := expansion{object: make(jsonval.Object, len(s.Fields))}
	for _, field := range s.Properties() {
		x := e.expand(field.Schema, hidden)
		result.add(x, 1)
		result.object[field.Name] = x.object
	}
	if !result.counted {
		e.done[key] = result
	}
	return result
}

// BoundedTypes appends the schemas with a maxDepth that s stands for or embeds.
func BoundedTypes(s *model.Schema, found []*model.Schema) []*model.Schema {
	for ; s != nil; s = s.Base {
		if s.MaxDepth > 0 {
			found = append(found, s)
		}
		for _, field := range s.Fields {
			if field.Inline() {
				found = BoundedTypes(field.Schema, found)
			}
		}
	}
	return found
}

// cutOff returns what stands in for a recursive type below its last level.
func cutOff(full jsonval.Object) jsonval.Object {
	rest := jsonval.Object{model.PreserveUnknown: true}
	for _, name := range []string{"type", "description", "nullable", "default", model.MapType} {
		if full[name] != nil {
			rest[name] = full[name]
		}
	}
	if rest["type"] == "array" {
		rest["items"] = jsonval.Object{model.PreserveUnknown: true}
		delete(rest, model.PreserveUnknown)
	}
	return rest
}

// withKeys gives the items of a list map their keys back where recursion was cut off: the server demands them.
func withKeys(items jsonval.Object, list *model.Schema) jsonval.Object {
	if list.ListKeys() == nil || items["properties"] != nil {
		return items
	}
	element, properties := list.Element(), jsonval.Object{}
	for _, name := range list.ListKeys() {
		if key := element.Property(name); key != nil && key.Schema.Underlying().Shape == model.Leaf {
			properties[name] = key.Schema.Effective()
		}
	}
	items = maps.Clone(items)
	setObject(items, "properties", properties)
	setList(items, "required", slices.DeleteFunc(element.RequiredNames(), func(name string) bool { return properties[name] == nil }))
	return items
}

func setRules(object jsonval.Object, rules []model.Rule) {
	values := make([]jsonval.Object, len(rules))
	for i, rule := range rules {
		values[i] = rule.Value
	}
	setList(object, model.Validations, values)
}

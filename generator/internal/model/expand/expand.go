// Package expand takes a schema of the model, and gives it as it stands in a CRD: with every reference replaced by
// what it refers to, and recursion cut off at maxDepth.
package expand

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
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
	schema *openapi.Schema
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

// Expander replaces references. What does not depend on its place is expanded once and shared.
type Expander struct {
	done map[expansionKey]expansion
	// levels counts how often each type with a maxDepth is open.
	levels           map[*model.Schema]int
	depth, work, sum int
	exceeded         string
}

// New returns an Expander for the kinds of one API.
func New() *Expander {
	return &Expander{done: map[expansionKey]expansion{}, levels: map[*model.Schema]int{}}
}

// Schema returns one schema as it stands in a CRD. The result must not be changed.
func Schema(s *model.Schema) *openapi.Schema { return New().expand(s, false).schema }

// Kind returns the schema of a kind, or else the limit that it is past.
func (e *Expander) Kind(kind *model.Kind) (schema *openapi.Schema, exceeded string) {
	e.work = 0
	s := kind.Type.Schema
	expanded := e.expand(s, false)
	e.sum += expanded.bytes
	if e.sum > MaxTotalBytes {
		e.exceed(fmt.Sprintf("the size limit of %d MiB for all CRDs together", MaxTotalBytes>>20))
	}
	if e.exceeded != "" {
		return nil, e.exceeded
	}
	schema = expanded.schema.Clone()
	schema.Properties = maps.Clone(schema.Properties)
	schema.SetProperty("metadata", &openapi.Schema{Type: "object"})
	for name, stated := range kind.Meta {
		merged, standard := e.expand(stated, s.HidesDescriptions()).schema.Clone(), schema.Properties[name]
		merged.Type, merged.Description = cmp.Or(merged.Type, standard.Type), cmp.Or(merged.Description, standard.Description)
		schema.Properties[name] = merged
	}
	schema.Rules = rules(s.RootRules())
	return schema, e.exceeded
}

func (e *Expander) exceed(limit string) { e.exceeded = cmp.Or(e.exceeded, limit) }

// expand expands s. hidden leaves out its description.
func (e *Expander) expand(s *model.Schema, hidden bool) expansion {
	key := expansionKey{schema: s, hidden: hidden}
	if known, ok := e.done[key]; ok {
		return known
	}
	e.work++
	e.checkLimits(expansion{nodes: e.work, height: e.depth})
	if e.exceeded != "" {
		return expansion{schema: &openapi.Schema{}}
	}
	result := expansion{schema: s.Node(), nodes: 1}
	if hidden {
		result.schema.Description = ""
	}
	bounded := BoundedTypes(s, nil)
	result.counted = len(bounded) > 0
	if slices.ContainsFunc(bounded, func(typ *model.Schema) bool { return e.levels[typ] >= typ.MaxDepth }) {
		result.schema = cutOff(result.schema)
	} else {
		result.schema.Required, result.schema.Rules = s.RequiredNames(), rules(s.AllRules())
		result.bytes = result.schema.Size() + nodeOverhead
		e.open(bounded, 1)
		e.addChildren(&result, s, hidden || s.HidesDescriptions())
		e.open(bounded, -1)
	}
	e.checkLimits(result)
	if !result.counted {
		e.done[key] = result
	}
	return result
}

func (e *Expander) open(bounded []*model.Schema, step int) {
	e.depth += step
	for _, typ := range bounded {
		e.levels[typ] += step
	}
}

func (e *Expander) checkLimits(x expansion) {
	switch {
	case x.height > yamldoc.MaxDepth:
		e.exceed(fmt.Sprintf("the nesting limit of %d levels", yamldoc.MaxDepth))
	case x.nodes > MaxNodes:
		e.exceed(fmt.Sprintf("the size limit of %d nodes", MaxNodes))
	case x.bytes > MaxBytes:
		e.exceed(fmt.Sprintf("the size limit of %d MiB", MaxBytes>>20))
	}
}

func (e *Expander) addChildren(parent *expansion, s *model.Schema, hidden bool) {
	child := func(s *model.Schema) *openapi.Schema {
		x := e.expand(s, hidden)
		parent.add(x, 1)
		return x.schema
	}
	switch s.Underlying().Shape {
	case model.List:
		parent.schema.Items = withKeys(child(s.Element()), s)
	case model.Map:
		parent.schema.AdditionalProperties = child(s.Element())
	case model.Struct:
		properties := e.properties(s.Underlying(), hidden)
		parent.add(properties, 0)
		parent.schema.Properties = properties.schema.Properties
	case model.Leaf, model.Ref:
	}
}

// properties expands the properties of a struct, which all of its uses share.
func (e *Expander) properties(s *model.Schema, hidden bool) expansion {
	key := expansionKey{schema: s, hidden: hidden, properties: true}
	if known, ok := e.done[key]; ok {
		return known
	}
	result := expansion{schema: &openapi.Schema{}}
	for _, field := range s.Properties() {
		x := e.expand(field.Schema, hidden)
		result.add(x, 1)
		result.schema.SetProperty(field.Name, x.schema)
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
func cutOff(full *openapi.Schema) *openapi.Schema {
	rest := &openapi.Schema{
		Type: full.Type, Description: full.Description, Nullable: full.Nullable, Default: full.Default, MapType: full.MapType,
	}
	if rest.Type == "array" {
		rest.Items = &openapi.Schema{PreserveUnknown: true}
	} else {
		rest.PreserveUnknown = true
	}
	return rest
}

// withKeys gives the items of a list map their keys back where recursion was cut off: the server demands them.
func withKeys(items *openapi.Schema, list *model.Schema) *openapi.Schema {
	if list.ListKeys() == nil || items.Properties != nil {
		return items
	}
	items = items.Clone()
	element := list.Element()
	for _, name := range list.ListKeys() {
		if key := element.Property(name); key != nil && key.Schema.Underlying().Shape == model.Leaf {
			items.SetProperty(name, key.Schema.Node())
		}
	}
	for _, name := range element.RequiredNames() {
		if items.Properties[name] != nil {
			items.Required = append(items.Required, name)
		}
	}
	return items
}

func rules(list []model.Rule) []openapi.Rule {
	var values []openapi.Rule
	for _, rule := range list {
		values = append(values, rule.ValidationRule)
	}
	return values
}

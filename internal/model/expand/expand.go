// Package expand takes a schema of the model, and gives it as it stands in a CRD: with every reference replaced by
// what it refers to, and recursion cut off at maxDepth.
package expand

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/guard"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// The limits on expanded schemas. An API server stores at most 1.5 MiB.
const (
	MaxNodes      = 50_000
	MaxDepth      = 256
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

// inherited is what a node takes from those around it.
type inherited struct {
	// hidden leaves out its description.
	hidden, guarded bool
}

type expansionKey struct {
	schema *model.Schema
	inherited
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
	// guards is set if kinds start with guards. With ignoresKey, no schema's `guards` changes that.
	guards, ignoresKey bool
	// guarded has the schemas that have been expanded with guards.
	guarded map[*model.Schema]bool
}

// New returns an Expander for the kinds of one API.
func New(api *model.API) *Expander {
	return &Expander{
		done: map[expansionKey]expansion{}, levels: map[*model.Schema]int{},
		guards: api.Guards, guarded: map[*model.Schema]bool{},
	}
}

// Schema returns one schema as it stands in a CRD, without guards. The result must not be changed.
func Schema(s *model.Schema) *openapi.Schema { return uniformly(s, false) }

// Guarded is like Schema, but every part has its guard, whatever the spec says.
func Guarded(s *model.Schema) *openapi.Schema { return uniformly(s, true) }

func uniformly(s *model.Schema, guarded bool) *openapi.Schema {
	e := New(&model.API{})
	e.ignoresKey = true
	return e.expand(s, inherited{guarded: guarded}).schema
}

func (e *Expander) isGuarded(s *model.Schema, around bool) bool {
	if e.ignoresKey {
		return around
	}
	return s.Guarded(around)
}

// Kind returns the schema of a kind, or else the limit that it is past.
func (e *Expander) Kind(kind *model.Kind) (schema *openapi.Schema, exceeded string) {
	e.work = 0
	s := kind.Type.Schema
	expanded := e.expand(s, inherited{guarded: e.guards})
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
		merged, standard := e.expand(stated, inherited{hidden: s.HidesDescriptions()}).schema.Clone(), schema.Properties[name]
		merged.Type, merged.Description = cmp.Or(merged.Type, standard.Type), cmp.Or(merged.Description, standard.Description)
		schema.Properties[name] = merged
	}
	schema.Rules = rules(s.RootRules())
	return schema, e.exceeded
}

// Part returns one schema, with guards if it has them in a kind that e has expanded. The result must not be changed.
func (e *Expander) Part(s *model.Schema) *openapi.Schema {
	e.work = 0
	return e.expand(s, inherited{guarded: e.guarded[s]}).schema
}

func (e *Expander) exceed(limit string) { e.exceeded = cmp.Or(e.exceeded, limit) }

func (e *Expander) expand(s *model.Schema, at inherited) expansion {
	at.guarded = e.isGuarded(s, at.guarded)
	e.guarded[s] = e.guarded[s] || at.guarded
	key := expansionKey{schema: s, inherited: at}
	if known, ok := e.done[key]; ok {
		return known
	}
	e.work++
	e.checkLimits(expansion{nodes: e.work, height: e.depth})
	if e.exceeded != "" {
		return expansion{schema: &openapi.Schema{}}
	}
	result := expansion{schema: s.Node(), nodes: 1}
	if at.hidden {
		result.schema.Description = ""
	}
	bounded := BoundedTypes(s, nil)
	result.counted = len(bounded) > 0
	if i := slices.IndexFunc(bounded, func(typ *model.Schema) bool { return e.levels[typ] >= typ.MaxDepth }); i >= 0 {
		below := bounded[i].BelowMaxDepth
		result.schema = cutOff(result.schema, below == "refuse" || below == "" && at.guarded)
	} else {
		if at.guarded && s.Guard != nil {
			guard.Add(result.schema, s.Guard)
		}
		result.schema.Required, result.schema.Rules = s.RequiredNames(), rules(s.AllRules())
		result.bytes = result.schema.Size() + nodeOverhead
		e.open(bounded, 1)
		e.addChildren(&result, s, inherited{at.hidden || s.HidesDescriptions(), at.guarded})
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
	case x.height > MaxDepth:
		e.exceed(fmt.Sprintf("the nesting limit of %d levels", MaxDepth))
	case x.nodes > MaxNodes:
		e.exceed(fmt.Sprintf("the size limit of %d nodes", MaxNodes))
	case x.bytes > MaxBytes:
		e.exceed(fmt.Sprintf("the size limit of %d MiB", MaxBytes>>20))
	}
}

func (e *Expander) addChildren(parent *expansion, s *model.Schema, at inherited) {
	child := func(s *model.Schema) *openapi.Schema {
		x := e.expand(s, at)
		parent.add(x, 1)
		return x.schema
	}
	switch s.Underlying().Shape {
	case model.List:
		parent.schema.Items = withKeys(child(s.Element()), s)
	case model.Map:
		parent.schema.AdditionalProperties = child(s.Element())
	case model.Struct:
		properties := e.properties(s.Underlying(), at)
		parent.add(properties, 0)
		parent.schema.Properties = properties.schema.Properties
	case model.Leaf, model.Ref:
	}
}

// properties expands the properties of a struct, which all of its uses share.
func (e *Expander) properties(s *model.Schema, at inherited) expansion {
	key := expansionKey{schema: s, inherited: at, properties: true}
	if known, ok := e.done[key]; ok {
		return known
	}
	result := expansion{schema: &openapi.Schema{}}
	for _, field := range s.Properties() {
		inner := at
		for _, embedded := range field.Via {
			inner.guarded = e.isGuarded(embedded.Schema, inner.guarded)
		}
		x := e.expand(field.Schema, inner)
		result.add(x, 1)
		result.schema.SetProperty(field.Name, x.schema)
	}
	if !result.counted {
		e.done[key] = result
	}
	return result
}

func rules(list []model.Rule) []openapi.Rule {
	var values []openapi.Rule
	for _, rule := range list {
		values = append(values, rule.ValidationRule)
	}
	return values
}

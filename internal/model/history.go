package model

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Side is one of two neighbouring versions. Arrays of two values are indexed by it.
type Side int

// After is the version that states `moved`, and Before is its neighbour.
const (
	Before Side = iota
	After
)

// Sides lists both sides.
var Sides = [2]Side{Before, After}

// Other returns the opposite side.
func (s Side) Other() Side { return 1 - s }

// Link joins two neighbouring versions of a kind. The links of a resource form a tree.
type Link struct {
	Kinds [2]*Kind
	Root  *StructPair
}

// HasGeneratedWebhook reports whether the API server calls the generated code to convert the kind.
func (r *Resource) HasGeneratedWebhook() bool {
	return r.Converts && r.Conversion["strategy"] == "Webhook"
}

// HidesFields reports whether that webhook may have to keep a value in the annotation.
func (r *Resource) HidesFields() bool {
	return r.HasGeneratedWebhook() && slices.ContainsFunc(r.Links, func(link *Link) bool { return link.Root.Lossy })
}

// StructPair is a struct in two neighbouring versions, with its fields paired.
// All uses of the same two types under the same moves share one pair, so pairs can be recursive.
type StructPair struct {
	Types [2]*Type
	// Roots stand for the structs themselves. Their children are the fields.
	Roots [2]*PairedField
	// Versions differ from the packages of Types where those are packages of shared types.
	Versions [2]*Package
	// IsKind is set for the root of an object.
	IsKind bool
	// Lossy is set if one version can hold something that the other cannot.
	Lossy bool
}

// Fields lists the fields of both sides.
func (p *StructPair) Fields() []*PairedField {
	return append(p.Roots[Before].Descendants(), p.Roots[After].Descendants()...)
}

// Method is a way to convert a value.
type Method int

const (
	// ByCopy is for two values of one Go type.
	ByCopy Method = iota
	// ByCast is for two types with the same underlying scalar.
	ByCast
	// ByFunction is for two structs.
	ByFunction
	// ByItems is for two lists.
	ByItems
	// ByEntries is for two maps.
	ByEntries
	// ByUnknownFields is for the preserved unknown fields of two structs that declare different fields.
	ByUnknownFields
	// ByHook is for a value whose type changes. So are all the methods after it.
	ByHook
	// ByValues is for a scalar whose values are renamed.
	ByValues
	// ByUnit is for an integer and a duration or a quantity.
	ByUnit
	// ByResize is for two sizes of integer.
	ByResize
	// ByKey is for a list and a map.
	ByKey
	// ByFirstItem is for one value and a list.
	ByFirstItem
)

// ValuePair is a value in two neighbouring versions, and how to convert it.
type ValuePair struct {
	Method  Method
	Schemas [2]*Schema
	// Structs is set for ByFunction.
	Structs *StructPair
	// Element is set for ByItems, ByEntries, ByKey and ByFirstItem.
	Element *ValuePair
	// Hooks is set for ByHook, and indexed by the side that a hook converts from.
	Hooks [2]*Hook
	// Declared has, for ByUnknownFields, the names that only one side has a field for.
	Declared [2][]string
	// Move is set for ByValues, ByUnit and ByKey.
	Move *Move
	// Values has, for ByValues, each renamed value on both sides.
	Values [][2]any
	// List is the side that has the list, for ByKey and ByFirstItem.
	List Side
	// Key and Value are the fields of an item that make the entry of a map. Without Value, the rest of the item does.
	Key, Value *Field
}

// ChangesType reports whether the value's JSON can differ between the two sides, other than in the fields of objects.
func (v *ValuePair) ChangesType() bool {
	return v.Method >= ByHook
}

// Innermost returns the pair of the elements, through all lists and maps.
func (v *ValuePair) Innermost() *ValuePair {
	for v.Element != nil {
		v = v.Element
	}
	return v
}

// Lossy reports whether converting the value can lose something.
func (v *ValuePair) Lossy() bool {
	switch v.Method {
	case ByFunction:
		return v.Structs.Lossy
	case ByItems, ByEntries:
		return v.Element.Lossy() || v.Element.LosesNil(Before) || v.Element.LosesNil(After)
	default:
		return v.ChangesType() || v.Method == ByUnknownFields
	}
}

// LosesNil reports whether an element can be nil on one side only.
func (v *ValuePair) LosesNil(s Side) bool {
	return v.Schemas[s].Pointer && !v.Schemas[s.Other()].Nilable()
}

// Hook is a conversion function that the user writes: func(In) (Out, error).
type Hook struct {
	Name    string
	In, Out *Schema
	Pos     diag.Pos
	// Reason says why it is needed.
	Reason string
}

// Direction is how the name of a conversion function ends, such as V1beta1ToV1.
func Direction(from, to *Package) string { return from.GoVersion() + "To" + to.GoVersion() }

// GoVersion is the package's version as part of a Go name, such as V1beta1.
func (p *Package) GoVersion() string {
	if p.Internal {
		return "Internal"
	}
	return naming.Exported(p.Version)
}

// Destination says where a path of the side Before leads on the side After.
type Destination struct {
	Path openapi.Path
	// Moved is set if the field has another name or parent, and not if it only follows its parent.
	Moved bool
}

// Follow returns where the value at a path goes. It reports false if the side After has no field for it.
// Inside a value that is converted whole, the rest of the path stays as it is.
func (p *StructPair) Follow(path openapi.Path) (Destination, bool) {
	field := p.Roots[Before]
	for len(path) > 0 && field.Child(path[0]) != nil {
		field, path = field.Child(path[0]), path[1:]
	}
	counterpart := field.Counterpart
	switch {
	case counterpart == nil:
		return Destination{}, false
	case len(path) == 0:
		return Destination{counterpart.Path, field.IsMoved()}, true
	}
	target, value := counterpart.Path, field.Value
	for value != nil && value.Element != nil && value.Method != ByFirstItem && value.Value == nil && len(path) > 0 &&
		path[0] == openapi.Each {
		target, value, path = target.Child(openapi.Each), value.Element, path[1:]
	}
	if value == nil || value.Method != ByFunction {
		return Destination{Path: target.Child(path...)}, true
	}
	inner, found := value.Structs.Follow(path)
	return Destination{target.Child(inner.Path...), inner.Moved}, found
}

// Walk visits the fields of one side, each with its path on both sides. That on the other is nil for a field without
// a counterpart. visit returns whether to go on into a value that is converted whole, and must end recursion.
func (p *StructPair) Walk(from Side, visit func(f *PairedField, paths [2]openapi.Path) bool) {
	p.walk(from, [2]openapi.Path{}, visit)
}

func (p *StructPair) walk(from Side, parents [2]openapi.Path, visit func(*PairedField, [2]openapi.Path) bool) {
	for _, f := range p.Roots[from].Descendants() {
		var paths [2]openapi.Path
		for _, s := range Sides {
			if field := f.On(s); field != nil {
				paths[s] = parents[s].Child(field.Path...)
			}
		}
		if !visit(f, paths) || f.Value == nil {
			continue
		}
		value := f.Value
		for ; value.Method == ByItems || value.Method == ByEntries; value = value.Element {
			paths = [2]openapi.Path{paths[Before].Child(openapi.Each), paths[After].Child(openapi.Each)}
		}
		if value.Method == ByFunction {
			value.Structs.walk(from, paths, visit)
		}
	}
}

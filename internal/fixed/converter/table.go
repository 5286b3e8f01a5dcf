package converter

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
)

// Table says how the versions of a group's kinds relate. It is safe for concurrent use.
type Table struct {
	Group string
	Kinds []*Kind
	// ItemDefaults has, by the name of a field within a list, each default that the field has, as JSON.
	// The API server may fill one in at any time, and that is no edit of the list.
	ItemDefaults map[string][]string
}

// Kind is a kind with all its versions.
type Kind struct {
	Name string
	// ListName is the kind of its lists, if that is not Name and "List".
	ListName string
	// Storage is the version that the API server stores.
	Storage  string
	Versions []*Version
	// Internal has the Go types of the internal version, under the name of the version whose fields they have.
	Internal *Version
	// Lists are those that every version has.
	Lists []KeyedList
	// Links join the versions into one tree.
	Links  []Link
	Joined []JoinedStep

	once  sync.Once
	steps []*step
}

// Version is one version of a kind.
type Version struct {
	Name string
	// Object and List are values of its Go types. They are nil where no Go code has been generated.
	Object, List runtime.Object
	// Status is set if it has the status subresource, and Retired if it is not served.
	Status, Retired bool
	// Lists are those that the kind's Lists leave out.
	Lists []KeyedList
	// Defaults are those that some other version lacks, outermost first.
	Defaults []Default

	lists    []parsedList
	defaults []Path
}

// KeyedList is a list map or, without keys, a set.
type KeyedList struct {
	Path string
	Keys []string
}

// Default is the default of a field.
type Default struct {
	Path, JSON string
	// Zero is the JSON of the field's zero value, if the field is required.
	Zero string
}

// Link says how two neighbouring versions differ.
type Link struct {
	Before, After string
	// Structs lists the fields that differ in each struct. The object itself goes by the name of its kind.
	Structs map[string][]Field
}

// Side is one of the two versions of a link. Arrays of two values are indexed by it.
type Side int

// The two sides.
const (
	Before Side = iota
	After
)

func (s Side) other() Side { return 1 - s }

// Field is a field that differs between two versions.
type Field struct {
	// Before and After are its paths from the struct. One is empty if that version lacks the field.
	Before, After string
	// Value converts the value. Without one, the value stays as it is.
	Value Value
	// Open is set for an object whose fields are listed beside it, because one of them moves in or out.
	Open bool
	// Nullable is set if the schema allows null.
	Nullable bool
	// Compute gives the value of a field that one version lacks, from that version's struct.
	Compute Hook
	// Unknown makes the entry stand for the preserved unknown fields of the object at its path.
	Unknown *Unknown
	// ZeroBefore and ZeroAfter are set where Go cannot tell the field's zero value from an absent field.
	ZeroBefore, ZeroAfter Zero
}

// Unknown has the names that each version declares in an object with preserved unknown fields.
// If both versions preserve them, it leaves out the names that both declare.
type Unknown struct{ Before, After []string }

// Zero is the zero value of a field, and what Go does with it.
type Zero struct {
	Use  ZeroUse
	JSON string
	// HasDefault is set for a field that Go always writes, and that the API server never needs a zero value for.
	HasDefault bool
}

// ZeroUse is what Go does with a zero value.
type ZeroUse int

// The uses of a zero value.
const (
	// Written says that Go always writes the field, and so gives it the zero value where it was absent.
	Written ZeroUse = iota + 1
	// Omitted says that Go leaves the zero value out.
	Omitted
	// Implied is Omitted where the other version cannot be absent either. An absent field then counts as zero.
	Implied
)

func (z Zero) isOmitted() bool { return z.Use == Omitted || z.Use == Implied }

// Value converts a value to the other side of a link.
type Value interface {
	// convert may change value and return it. Either can be absent.
	convert(at place, value any) any
}

// step is a link in one direction.
type step struct {
	source, target *Version
	from           Side
	// name is the step's key in the annotation, such as "v2>v1", and back is that of the opposite step.
	name, back string
	structs    map[string]*structPlan
}

func stepName(from, to string) string { return from + ">" + to }

// kind returns a kind that is ready for use, or nil.
func (t *Table) kind(name string) *Kind {
	for _, kind := range t.Kinds {
		if kind.Name == name {
			kind.once.Do(kind.prepare)
			return kind
		}
	}
	return nil
}

// prepare parses the paths of the table.
func (k *Kind) prepare() {
	for _, version := range k.Versions {
		for _, list := range slices.Concat(k.Lists, version.Lists) {
			version.lists = append(version.lists, parsedList{parsePath(list.Path), list.Keys})
		}
		for _, field := range version.Defaults {
			version.defaults = append(version.defaults, parsePath(field.Path))
		}
	}
	for _, link := range k.Links {
		names := [2]string{link.Before, link.After}
		for _, from := range []Side{Before, After} {
			source, target := names[from], names[from.other()]
			s := &step{
				source: k.version(source), target: k.version(target), from: from,
				name: stepName(source, target), back: stepName(target, source), structs: map[string]*structPlan{},
			}
			for name, fields := range link.Structs {
				s.structs[name] = planStruct(fields, from)
			}
			k.steps = append(k.steps, s)
		}
	}
}

// version returns the version with a name, or nil.
func (k *Kind) version(name string) *Version {
	for _, version := range k.Versions {
		if version.Name == name {
			return version
		}
	}
	return nil
}

// step returns the step with a name, or nil.
func (k *Kind) step(name string) *step {
	for _, s := range k.steps {
		if s.name == name {
			return s
		}
	}
	return nil
}

// route returns the steps from one version to another.
func (k *Kind) route(from, to *Version) []*step { return k.routeAvoiding(nil, from, to) }

func (k *Kind) routeAvoiding(previous, from, to *Version) []*step {
	for _, s := range k.steps {
		if s.source != from || s.target == previous {
			continue
		}
		if rest := k.routeAvoiding(from, s.target, to); rest != nil || s.target == to {
			return append([]*step{s}, rest...)
		}
	}
	return nil
}

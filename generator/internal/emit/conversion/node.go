package conversion

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/naming"
)

// node is a field that a conversion function handles itself, or the struct that the function converts.
//
// Most fields are handled whole. A struct is open, with a node for each of its fields, if a move crosses its
// boundary: then no function for that struct alone could convert it.
type node struct {
	model.Property
	side     side
	path     path
	parent   *node
	open     bool
	children []*node
	// twin is the same field in the other version, or nil.
	twin *node
	// value says how to convert a field that has a twin and is not open.
	value *valuePair
	// computed is the user's function that fills a field without a twin.
	computed *hook
}

// expand opens a struct.
func (n *node) expand() {
	if n.open {
		return
	}
	n.open = true
	for _, p := range properties(n.Schema) {
		n.children = append(n.children, &node{Property: p, side: n.side, path: n.path.with(p.Name), parent: n})
	}
}

func (n *node) child(name string) *node {
	if i := slices.IndexFunc(n.children, func(child *node) bool { return child.Name == name }); i >= 0 {
		return n.children[i]
	}
	return nil
}

// find returns the node at a path, opening the structs on the way. It is nil if one is already converted whole.
func (n *node) find(p path) *node {
	for _, name := range p {
		if n == nil || n.value != nil || n.computed != nil {
			return nil
		}
		n.expand()
		n = n.child(name)
	}
	return n
}

// descendants lists the nodes below n, each struct before its fields.
func (n *node) descendants() []*node {
	var all []*node
	for _, child := range n.children {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

// anchor is the nearest struct around n that both versions have. If a user removes it, what it held goes too.
func (n *node) anchor() *node {
	for n = n.parent; n.twin == nil; {
		n = n.parent
	}
	return n
}

func (n *node) isUnknownFields() bool { return n.Name == unknownName }

// selector spells the way from a function's parameter to the field, such as ".Spec.Image".
func (n *node) selector() string {
	selector, _ := n.route()
	return selector
}

// pointers lists the selectors of the pointers that must be set before the field can be used.
func (n *node) pointers() []string {
	_, pointers := n.route()
	return pointers
}

func (n *node) route() (string, []string) {
	if n.parent == nil {
		return "", nil
	}
	selector, pointers := n.parent.route()
	if n.parent.parent != nil && n.parent.Schema.Pointer {
		pointers = append(pointers, selector)
	}
	for _, embedded := range n.Via {
		// The fields of an unexported struct are reached by promotion.
		if !naming.IsExported(embedded.GoName) {
			continue
		}
		selector += "." + embedded.GoName
		if embedded.Schema.Pointer {
			pointers = append(pointers, selector)
		}
	}
	return selector + "." + n.GoName, pointers
}

// canBeNil reports whether Go can tell that the field is absent.
func (n *node) canBeNil() bool { return n.Schema.Nilable() || len(n.pointers()) > 0 }

// zeroMeansAbsent reports whether a zero value must not be converted, because it would make a field appear.
func (n *node) zeroMeansAbsent() bool {
	return !n.Schema.Nilable() && n.OmitsZero() && n.twin.canBeNil()
}

// dropsEmpty reports whether the field is a list or map whose JSON is the same when empty as when nil.
func (n *node) dropsEmpty() bool {
	return !n.Schema.Pointer && n.Schema.IsGoCollection() && slices.Contains(n.JSONOptions, "omitempty")
}

// mayAppear reports whether the field, when absent, would come back from its twin as a zero value.
func (n *node) mayAppear() bool {
	if n.open {
		return n.twin != nil && n.Schema.Pointer && (!n.twin.Schema.Pointer || n.twin.holdsStranger())
	}
	if n.value == nil || n.twin.Schema.Nilable() || n.twin.zeroMeansAbsent() {
		return false
	}
	return n.Schema.Nilable() || n.canBeNil() && !n.existsWithParent()
}

// holdsStranger reports whether an open struct has a field that comes from outside its twin.
func (n *node) holdsStranger() bool {
	return slices.ContainsFunc(n.descendants(), func(inner *node) bool { return inner.twin != nil && !inner.twin.path.under(n.twin.path) })
}

// existsWithParent reports whether a field and its twin are in two structs that are always there together.
func (n *node) existsWithParent() bool {
	parent := n.parent
	return len(n.Via) == 0 && parent.twin == n.twin.parent && parent.Schema.Pointer && !parent.mayAppear()
}

// mayVanish reports whether the field can be set and yet leave no trace in the other version.
func (n *node) mayVanish() bool {
	if n.open {
		return n.Schema.Pointer && (n.twin == nil || !n.twin.Schema.Pointer)
	}
	if n.value == nil || !n.Schema.Nilable() && !n.value.stashes() {
		return false
	}
	twin := n.twin
	byHook := n.value.how == byHook && !twin.Schema.Pointer && twin.Schema.IsGoCollection()
	return byHook || twin.zeroMeansAbsent() || twin.dropsEmpty() && !n.dropsEmpty()
}

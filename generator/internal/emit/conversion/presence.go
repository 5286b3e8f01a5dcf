package conversion

import (
	"fmt"

	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// Whether a field is there at all is data too: one version can hold it by pointer and the other by value, and a
// move can make or empty a struct. Where the way back would guess wrong, the stash gets a note of the truth.
// This file has the conditions for that.

// nonZero tests a value of the type of s, or a pointer to it if s says so.
func nonZero(value string, s *model.Schema) condition {
	if s.Nilable() {
		return differs(value, "nil")
	}
	switch basic := model.Basics[basicOf(s)]; basic.Type {
	case "string":
		return differs(value, `""`)
	case "boolean":
		return holds(value)
	case "integer", "number":
		return differs(value, "0")
	}
	return holds("isZero(" + value + ")").not()
}

// reachable holds if the pointers on the way to a field are set, leaving out the first few.
func (w *writer) reachable(n *node, known int) condition {
	var tests []condition
	for _, pointer := range n.pointers()[known:] {
		tests = append(tests, differs(w.root(n)+pointer, "nil"))
	}
	return allOf(tests...)
}

// exists holds if a field can be reached and is not nil.
func (w *writer) exists(n *node) condition {
	if n.parent != nil && n.Schema.Nilable() {
		return allOf(w.reachable(n, 0), differs(w.field(n), "nil"))
	}
	return w.reachable(n, 0)
}

// visible holds if an open struct is part of the object's JSON.
func (w *writer) visible(n *node) condition {
	if !n.Schema.Pointer && n.OmitsZero() {
		return allOf(w.exists(n), nonZero(w.field(n), n.Schema))
	}
	return w.exists(n)
}

// isSet holds if a field of the source, once reached, has a value to convert or to stash.
func (w *writer) isSet(n *node) condition {
	set := nonZero(w.field(n), n.Schema)
	switch {
	case n.twin == nil || n.Schema.Pointer:
		return set
	case n.twin.mayAppear():
		return anyOf(set, w.noted("wasAbsent", n.twin).not())
	case !n.Schema.Nilable() && !n.zeroMeansAbsent():
		return always
	case n.twin.mayVanish():
		return anyOf(set, w.noted("wasPresent", n.twin))
	}
	return set
}

// noted holds if the stash has a note on a field of the target.
func (w *writer) noted(method string, n *node) condition {
	return holds(fmt.Sprintf("at.%s(%s)", method, gofile.Quote(n.path.String())))
}

// hasContent holds if something in an open struct of the source will make that struct again on the way back.
// Stashed fields count only up to a struct that both versions have, since they are restored only if it is there.
func (w *writer) hasContent(n *node, known int, stashed bool) condition {
	stashed = stashed && n.twin == nil
	var tests []condition
	for _, child := range n.children {
		var test condition
		switch comesBack := child.twin != nil || stashed; {
		case child.open && (!child.Schema.Pointer || !comesBack):
			tests = append(tests, w.hasContent(child, known, stashed))
			continue
		case !comesBack:
			continue
		case child.open || child.isUnknownFields() || child.twin != nil && child.twin.zeroMeansAbsent() && !child.mayVanish():
			test = nonZero(w.field(child), child.Schema)
		default:
			test = w.isSet(child)
		}
		tests = append(tests, allOf(w.reachable(child, known), test))
	}
	return anyOf(tests...)
}

// vanishes holds if a field of the source is there, and the target does not show it.
func (w *writer) vanishes(n *node) condition {
	if !n.open {
		gone := nonZero(w.field(n.twin), n.twin.Schema).not()
		if n.twin.dropsEmpty() {
			gone = differs("len("+w.field(n.twin)+")", "0").not()
		}
		return allOf(w.reachable(n, 0), w.isSet(n), gone)
	}
	shown := never
	if n.twin != nil {
		shown = w.visible(n.twin)
	}
	return allOf(w.exists(n), shown.not(), w.hasContent(n, len(n.pointers())+1, true).not())
}

// appears holds if a field of the source is absent, and the target shows it.
func (w *writer) appears(n *node) condition {
	if n.open {
		return allOf(w.exists(n).not(), w.visible(n.twin))
	}
	return allOf(w.exists(n).not(), w.reachable(n.twin, 0))
}

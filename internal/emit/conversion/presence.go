package conversion

import (
	"fmt"

	"github.com/kindsmith/kindsmith/internal/model"
)

// Whether a field is there at all is data too: one version can hold it by pointer and the other by value, and a
// move can make or empty a struct. Where the way back would guess wrong, the stash gets a note.
// This file has the conditions for that.

// nonZero tests a value of the type of s, or a pointer to it if s says so.
func nonZero(value string, s *model.Schema) condition {
	if s.Nilable() {
		return differs(value, "nil")
	}
	switch basic := model.Basics[s.GoBasic()]; basic.Type {
	case "string":
		return differs(value, `""`)
	case "boolean":
		return holds(value)
	case "integer", "number":
		return differs(value, "0")
	}
	return holds("zzIsZero(" + value + ")").not()
}

// reachable holds if the pointers on the way to a field are set, leaving out the first few.
func (w *writer) reachable(f *model.PairedField, known int) condition {
	var tests []condition
	for _, pointer := range f.Pointers()[known:] {
		tests = append(tests, differs(w.root(f)+pointer, "nil"))
	}
	return allOf(tests...)
}

// exists holds if a field can be reached and is not nil.
func (w *writer) exists(f *model.PairedField) condition {
	if f.Parent != nil && f.Schema.Nilable() {
		return allOf(w.reachable(f, 0), differs(w.field(f), "nil"))
	}
	return w.reachable(f, 0)
}

// visible holds if an open struct is part of the object's JSON.
func (w *writer) visible(f *model.PairedField) condition {
	if !f.Schema.Pointer && f.OmitsZero() {
		return allOf(w.exists(f), nonZero(w.field(f), f.Schema))
	}
	return w.exists(f)
}

// isSet holds if a field of the source, once reached, has a value to convert or to stash.
func (w *writer) isSet(f *model.PairedField) condition {
	set := nonZero(w.field(f), f.Schema)
	switch {
	case f.ShowsFirstItem():
		return w.hasItems(f)
	case f.Twin == nil || f.Schema.Pointer:
		return set
	case f.Twin.MayAppear():
		return anyOf(set, w.noted("wasAbsent", f.Twin).not())
	case !f.Schema.Nilable() && !f.ZeroMeansAbsent():
		return always
	case f.Twin.MayVanish():
		return anyOf(set, w.noted("wasPresent", f.Twin))
	}
	return set
}

// noted holds if the stash has a note on a field of the target.
func (w *writer) noted(method string, f *model.PairedField) condition {
	return holds(fmt.Sprintf("at.%s(%s)", method, quotedPath(f)))
}

// hasContent holds if something in an open struct of the source will make that struct again on the way back.
// Stashed fields count only up to a struct that both versions have, since they are restored only if it is there.
func (w *writer) hasContent(f *model.PairedField, known int, stashed bool) condition {
	stashed = stashed && f.Twin == nil
	var tests []condition
	for _, child := range f.Children {
		var test condition
		switch comesBack := child.Twin != nil || stashed; {
		case child.Open && (!child.Schema.Pointer || !comesBack):
			tests = append(tests, w.hasContent(child, known, stashed))
			continue
		case !comesBack:
			continue
		case child.Open || child.IsUnknownFields() ||
			child.Twin != nil && !child.ShowsFirstItem() && child.Twin.ZeroMeansAbsent() && !child.MayVanish():
			test = nonZero(w.field(child), child.Schema)
		default:
			test = w.isSet(child)
		}
		tests = append(tests, allOf(w.reachable(child, known), test))
	}
	return anyOf(tests...)
}

// vanishes holds if a field of the source is there, and the target does not show it.
func (w *writer) vanishes(f *model.PairedField) condition {
	if !f.Open {
		gone := nonZero(w.field(f.Twin), f.Twin.Schema).not()
		if f.Twin.DropsEmpty() {
			gone = differs("len("+w.field(f.Twin)+")", "0").not()
		}
		return allOf(w.reachable(f, 0), w.isSet(f), gone)
	}
	shown := never
	if f.Twin != nil {
		shown = w.visible(f.Twin)
	}
	return allOf(w.exists(f), shown.not(), w.hasContent(f, len(f.Pointers())+1, true).not())
}

// appears holds if a field of the source is absent, and the target shows it.
func (w *writer) appears(f *model.PairedField) condition {
	if f.Open {
		return allOf(w.exists(f).not(), w.visible(f.Twin))
	}
	there := w.exists(f)
	if f.ShowsFirstItem() {
		there = allOf(w.reachable(f, 0), w.hasItems(f))
	}
	return allOf(there.not(), w.reachable(f.Twin, 0))
}

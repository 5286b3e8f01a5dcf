package convert

import (
	"fmt"

	"github.com/kindsmith/kindsmith/generator/internal/gocode"
)

// writer writes the function that converts a structPair in one direction.
// In it, `in` is the source, `out` is the zero target, and `at` is their place in the stash.
type writer struct {
	*gocode.Code
	from side
}

// functionBody returns the statements that convert a pair from one side to the other.
func functionBody(file *gocode.File, pair *structPair, from side) string {
	w := &writer{Code: file.Code(), from: from}
	if pair.isKind {
		w.Line("out.ObjectMeta = in.ObjectMeta // Copied once, after the last step.")
	}
	sources, targets := pair.roots[from].descendants(), pair.roots[from.other()].descendants()
	// The order matters: stashed fields go only into structs that exist, and hooks see all other fields.
	for _, n := range targets {
		if n.open {
			w.makeStruct(n)
		} else if n.twin != nil {
			w.convertField(n)
		}
	}
	for _, n := range targets {
		if n.open && n.twin == nil && n.mayVanish() {
			w.when(allOf(w.exists(n.anchor()), w.noted("wasPresent", n)), func() { w.allocateThrough(n) })
		} else if !n.open && n.twin == nil && n.computed == nil {
			w.fill(n, fmt.Sprintf("restore[%s](at, %s)", w.Type(n.Schema), quotedPath(n)))
		}
	}
	for _, n := range targets {
		if n.computed != nil {
			w.fill(n, fmt.Sprintf("compute(at, %s, %s, in)", quotedPath(n), n.computed.name))
		}
	}
	for _, n := range sources {
		w.stash(n)
	}
	return w.String()
}

func quotedPath(n *node) string { return gocode.Quote(n.path.String()) }

func (w *writer) root(n *node) string {
	if n.side == w.from {
		return "in"
	}
	return "out"
}

func (w *writer) field(n *node) string { return w.root(n) + n.selector() }

func (w *writer) when(test condition, body func()) {
	switch {
	case test.isAlways():
		body()
	case !test.isNever():
		w.Block("if "+test.String(), body)
	}
}

// allocate sets the pointers on the way to a field of the target, but for the first few, which are known to be set.
func (w *writer) allocate(n *node, known int) {
	for _, pointer := range n.pointers()[known:] {
		w.Line("ensure(&out%s)", pointer.selector)
	}
}

// allocateThrough also sets the field's own pointer.
func (w *writer) allocateThrough(n *node) {
	w.allocate(n, 0)
	w.Line("ensure(&%s)", w.field(n))
}

// makeStruct makes an open struct of the target if the source has its twin.
func (w *writer) makeStruct(n *node) {
	if n.twin == nil || !n.Schema.Pointer {
		return
	}
	test := allOf(w.visible(n.twin), w.noted("wasAbsent", n).not())
	if !n.twin.Schema.Pointer {
		test = anyOf(test, allOf(w.exists(n.twin.anchor()), w.noted("wasPresent", n)))
	}
	w.when(test, func() { w.allocateThrough(n) })
}

// convertField sets a field of the target from its twin.
func (w *writer) convertField(n *node) {
	source := n.twin
	at := fmt.Sprintf("at.field(%s)", quotedPath(n))
	if quotedPath(source) != quotedPath(n) {
		at = fmt.Sprintf("at.moved(%s, %s)", quotedPath(source), quotedPath(n))
	}
	if n.value.how == byUnknownFields {
		call := fmt.Sprintf("convertUnknownFields(%s, %s", at, w.field(source))
		for _, name := range n.value.declared[n.side] {
			call += ", " + gocode.Quote(name)
		}
		w.when(w.reachable(source, 0), func() { w.assign(n, call+")", 0) })
		return
	}
	set := w.isSet(source)
	if len(n.pointers()) == 0 && w.keepsNil(n) {
		w.when(w.reachable(source, 0), func() { w.copyField(n) })
		return
	}
	w.when(allOf(w.reachable(source, 0), set), func() {
		w.allocate(n, 0)
		w.convert(w.field(n), w.field(source), at, n.value)
		if n.mayVanish() && n.Schema.IsGoCollection() && n.value.how == byCopy {
			w.makeEmpty(n)
		}
	})
}

// makeEmpty turns the copy of a nil list or map into the empty one that the stash says it was.
func (w *writer) makeEmpty(n *node) {
	value := w.field(n)
	if n.Schema.Pointer {
		value = gocode.Deref(value)
	}
	w.Block("if "+value+" == nil", func() { w.Line("%s = %s{}", value, w.ValueType(n.Schema)) })
}

// keepsNil reports whether a plain deep copy is all that a field needs.
func (w *writer) keepsNil(n *node) bool {
	return n.value.how == byCopy && n.Schema.Pointer == n.twin.Schema.Pointer && !n.mayVanish() && !n.mayAppear()
}

func (w *writer) copyField(n *node) {
	if n.Schema.Pointer && w.IsPlain(valueOf(n.Schema)) {
		w.Line("%s = clonePointer(%s)", w.field(n), w.field(n.twin))
	} else {
		w.Copy(w.field(n), w.field(n.twin), n.Schema)
	}
}

// fill sets a field that the source lacks, unless the struct that it belongs in is gone.
func (w *writer) fill(n *node, value string) {
	anchor := n.anchor()
	known := len(anchor.pointers())
	if anchor.parent != nil && anchor.Schema.Pointer {
		known++
	}
	w.when(w.exists(anchor), func() { w.assign(n, value, known) })
}

// assign sets a field of the target, and makes the structs around it only for a value that is not zero.
func (w *writer) assign(n *node, value string, known int) {
	if len(n.pointers()) == known {
		w.Line("%s = %s", w.field(n), value)
		return
	}
	w.Block(fmt.Sprintf("if value := %s; %s", value, nonZero("value", n.Schema)), func() {
		w.allocate(n, known)
		w.Line("%s = value", w.field(n))
	})
}

// stash keeps what the target does not show of a field of the source.
func (w *writer) stash(n *node) {
	switch {
	case n.computed != nil:
		w.when(w.exists(n.anchor()), func() { w.stashComputed(n) })
	case n.twin == nil && !n.open:
		w.when(allOf(w.reachable(n, 0), w.isSet(n)), func() { w.Line("save(at, %s, %s)", quotedPath(n), w.field(n)) })
	}
	if n.mayVanish() {
		w.when(w.vanishes(n), func() { w.Line("at.notePresent(%s)", quotedPath(n)) })
	}
	if n.mayAppear() {
		w.when(w.appears(n), func() { w.Line("at.noteAbsent(%s)", quotedPath(n)) })
	}
}

func (w *writer) stashComputed(n *node) {
	actual := w.field(n)
	if reachable := w.reachable(n, 0); !reachable.isAlways() {
		actual = w.Local("actual")
		w.Line("var %s %s", actual, w.Type(n.Schema))
		w.when(reachable, func() { w.Line("%s = %s", actual, w.field(n)) })
	}
	w.Line("saveUnlessComputed(at, %s, %s, out, %s)", quotedPath(n), n.computed.name, actual)
}

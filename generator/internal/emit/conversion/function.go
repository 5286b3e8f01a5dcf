package conversion

import (
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
)

// functionBody returns the statements that convert a pair from one side to the other.
func functionBody(file *gofile.File, pair *structPair, from side) string {
	w := &writer{Code: file.Code(), from: from}
	if pair.isKind {
		w.Line("out.ObjectMeta = in.ObjectMeta // Copied once, after the last step.")
	}
	var converted, restored, computed, stashed []statement
	for _, n := range pair.roots[from.other()].descendants() {
		switch {
		case n.open && n.twin != nil:
			converted = append(converted, w.makeStruct(n))
		case n.open:
			restored = append(restored, w.restoreStruct(n))
		case n.twin != nil:
			converted = append(converted, w.convertField(n))
		case n.computed != nil:
			computed = append(computed, w.fill(n, fmt.Sprintf("compute(at, %s, %s, in)", quotedPath(n), n.computed.name)))
		default:
			restored = append(restored, w.fill(n, fmt.Sprintf("restore[%s](at, %s)", w.Type(n.Schema), quotedPath(n))))
		}
	}
	for _, n := range pair.roots[from].descendants() {
		stashed = append(stashed, w.stash(n)...)
	}
	// The order matters: fields are restored only into structs that exist, and what to stash depends on the result.
	w.sequence(converted)
	w.sequence(append(restored, computed...))
	w.sequence(stashed)
	return w.String()
}

func quotedPath(n *node) string { return gofile.Quote(n.path.String()) }

// makeStruct makes an open struct of the target if the source has its twin.
func (w *writer) makeStruct(n *node) statement {
	test := never
	if n.Schema.Pointer {
		test = w.visible(n.twin)
	}
	if n.mayAppear() {
		test = allOf(test, w.noted("wasAbsent", n).not())
	}
	restore := w.restoreStruct(n)
	return statement{anyOf(test, restore.test), restore.write}
}

// restoreStruct makes an open struct of the target that the source does not show, if the stash says it was there.
func (w *writer) restoreStruct(n *node) statement {
	test := never
	if n.mayVanish() {
		test = allOf(w.exists(n.anchor()), w.noted("wasPresent", n))
	}
	return statement{test, func() {
		w.allocate(n)
		w.ensure(w.field(n))
	}}
}

// convertField sets a field of the target from its twin.
func (w *writer) convertField(n *node) statement {
	source := n.twin
	at := fmt.Sprintf("at.field(%s)", quotedPath(n))
	if quotedPath(source) != quotedPath(n) {
		at = fmt.Sprintf("at.moved(%s, %s)", quotedPath(source), quotedPath(n))
	}
	return statement{w.reachable(source, 0), func() {
		switch {
		case n.value.how == byUnknownFields:
			arguments := []string{at, w.field(source)}
			for _, name := range n.value.declared[n.side] {
				arguments = append(arguments, gofile.Quote(name))
			}
			w.assign(n, "convertUnknownFields("+strings.Join(arguments, ", ")+")")
		case w.isReached(n) && n.isPlainCopy():
			w.copyField(n)
		default:
			w.when(w.isSet(source), func() {
				w.allocate(n)
				w.convert(w.field(n), w.field(source), at, n.value)
				w.keepEmpty(n)
			})
		}
	}}
}

// isReached reports whether the pointers on the way to a field are known to be set.
func (w *writer) isReached(n *node) bool { return w.reachable(n, 0).given(w.facts).isAlways() }

// isPlainCopy reports whether a deep copy is all that a field needs.
func (n *node) isPlainCopy() bool {
	return n.value.how == byCopy && n.Schema.Pointer == n.twin.Schema.Pointer && !n.mayVanish() && !n.mayAppear()
}

func (w *writer) copyField(n *node) {
	if n.Schema.Pointer && w.IsPlain(valueOf(n.Schema)) {
		w.Line("%s = clonePointer(%s)", w.field(n), w.field(n.twin))
	} else {
		w.Copy(w.field(n), w.field(n.twin), n.Schema)
	}
}

// keepEmpty turns the copy of a nil list or map into the empty one that the stash says it was.
func (w *writer) keepEmpty(n *node) {
	if !n.mayVanish() || !n.Schema.IsGoCollection() || n.value.how != byCopy {
		return
	}
	value := w.field(n)
	if n.Schema.Pointer {
		value = gofile.Deref(value)
	}
	w.Block("if "+value+" == nil", func() { w.Line("%s = %s{}", value, w.ValueType(n.Schema)) })
}

// fill sets a field that the source lacks, unless the struct that it belongs in is gone.
func (w *writer) fill(n *node, value string) statement {
	return statement{w.exists(n.anchor()), func() { w.assign(n, value) }}
}

// assign sets a field of the target, and makes the structs around it only for a value that is not zero.
func (w *writer) assign(n *node, value string) {
	if w.isReached(n) {
		w.Line("%s = %s", w.field(n), value)
		return
	}
	w.block(fmt.Sprintf("if value := %s; %s", value, nonZero("value", n.Schema)), nil, func() {
		w.allocate(n)
		w.Line("%s = value", w.field(n))
	})
}

// stash keeps what the target does not show of a field of the source.
func (w *writer) stash(n *node) []statement {
	var statements []statement
	add := func(test condition, call string) {
		statements = append(statements, statement{test, func() { w.Line("%s", call) }})
	}
	switch {
	case n.computed != nil:
		statements = append(statements, statement{w.exists(n.anchor()), func() { w.stashComputed(n) }})
	case n.twin == nil && !n.open:
		add(allOf(w.reachable(n, 0), w.isSet(n)), fmt.Sprintf("save(at, %s, %s)", quotedPath(n), w.field(n)))
	}
	if n.mayVanish() {
		add(w.vanishes(n), fmt.Sprintf("at.notePresent(%s)", quotedPath(n)))
	}
	if n.mayAppear() {
		add(w.appears(n), fmt.Sprintf("at.noteAbsent(%s)", quotedPath(n)))
	}
	return statements
}

func (w *writer) stashComputed(n *node) {
	actual := w.field(n)
	if !w.isReached(n) {
		actual = w.Local("actual")
		w.Line("var %s %s", actual, w.Type(n.Schema))
		w.when(w.reachable(n, 0), func() { w.Line("%s = %s", actual, w.field(n)) })
	}
	w.Line("saveUnlessComputed(at, %s, %s, out, %s)", quotedPath(n), n.computed.name, actual)
}

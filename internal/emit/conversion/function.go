package conversion

import (
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// functionBody returns the statements that convert a pair from one side to the other.
func (g *groupPlan) functionBody(file *gofile.File, pair *model.StructPair, from model.Side) string {
	w := &writer{Code: file.Code(), from: from, names: g.names}
	if pair.IsKind {
		w.Line("out.ObjectMeta = in.ObjectMeta // Copied once, after the last step.")
	}
	var converted, restored, computed, stashed []statement
	for _, f := range pair.Roots[from.Other()].Descendants() {
		switch {
		case f.Open && f.Twin != nil:
			converted = append(converted, w.makeStruct(f))
		case f.Open:
			restored = append(restored, w.restoreStruct(f))
		case f.Twin != nil:
			converted = append(converted, w.convertField(f))
			if f.ShowsFirstItem() {
				empty := w.fill(f, fmt.Sprintf("zzRestoreEmptyList[%s](at, %s)", w.Type(f.Schema), quotedPath(f)))
				restored = append(restored, statement{allOf(empty.test, w.exists(f).not()), empty.write})
			}
		case f.Computed != nil:
			call := fmt.Sprintf("zzCompute(at, %s, %s, in)", quotedPath(f), computeHook(f))
			computed = append(computed, w.fill(f, call))
		default:
			call := fmt.Sprintf("zzRestore[%s](at, %s)", w.Type(f.Schema), quotedPath(f))
			restored = append(restored, w.fill(f, call))
		}
	}
	for _, f := range pair.Roots[from].Descendants() {
		stashed = append(stashed, w.stash(f)...)
	}
	// The order matters: fields are restored only into structs that exist, and what to stash depends on the result.
	w.sequence(converted)
	w.sequence(append(restored, computed...))
	w.sequence(stashed)
	return w.String()
}

// quotedPath is a field's key in the annotation, as a Go string. Unknown fields are under "*".
func quotedPath(f *model.PairedField) string {
	if f.IsUnknownFields() {
		return gofile.Quote(strings.TrimPrefix(f.Parent.Path.String()+".*", "."))
	}
	return gofile.Quote(f.Path.String())
}

func computeHook(f *model.PairedField) string {
	return fmt.Sprintf("zzLenient(at, %s, %s)", quotedPath(f), f.Computed.Name)
}

// makeStruct makes an open struct of the target if the source has its twin.
func (w *writer) makeStruct(f *model.PairedField) statement {
	test := never
	if f.Schema.Pointer {
		test = w.visible(f.Twin)
	}
	if f.MayAppear() {
		test = allOf(test, w.noted("wasAbsent", f).not())
	}
	restore := w.restoreStruct(f)
	return statement{anyOf(test, restore.test), restore.write}
}

// restoreStruct makes an open struct of the target that the source does not show, if the stash says it was there.
func (w *writer) restoreStruct(f *model.PairedField) statement {
	test := never
	if f.MayVanish() {
		test = allOf(w.exists(f.Anchor()), w.noted("wasPresent", f))
	}
	return statement{test, func() {
		w.allocate(f)
		w.ensure(w.field(f))
	}}
}

// convertField sets a field of the target from its twin.
func (w *writer) convertField(f *model.PairedField) statement {
	source := f.Twin
	at := fmt.Sprintf("at.field(%s)", quotedPath(f))
	if quotedPath(source) != quotedPath(f) {
		at = fmt.Sprintf("at.moved(%s, %s)", quotedPath(source), quotedPath(f))
	}
	return statement{w.reachable(source, 0), func() {
		switch {
		case f.Value.Method == model.ByUnknownFields:
			arguments := []string{at, w.field(source)}
			for _, name := range f.Value.Declared[f.Side] {
				arguments = append(arguments, gofile.Quote(name))
			}
			w.assign(f, "zzConvertUnknownFields("+strings.Join(arguments, ", ")+")")
		case w.isReached(f) && isPlainCopy(f):
			w.copyField(f)
		default:
			w.when(w.isSet(source), func() {
				w.allocate(f)
				w.convert(w.field(f), w.field(source), at, f.Value)
				w.keepEmpty(f)
			})
		}
	}}
}

// isReached reports whether the pointers on the way to a field are known to be set.
func (w *writer) isReached(f *model.PairedField) bool {
	return w.reachable(f, 0).given(w.facts).isAlways()
}

// isPlainCopy reports whether a deep copy is all that a field needs.
func isPlainCopy(f *model.PairedField) bool {
	return f.Value.Method == model.ByCopy && f.Schema.Pointer == f.Twin.Schema.Pointer && !f.MayVanish() && !f.MayAppear()
}

func (w *writer) copyField(f *model.PairedField) {
	if f.Schema.Pointer && w.IsPlain(f.Schema.WithoutPointer()) {
		w.Line("%s = zzClonePointer(%s)", w.field(f), w.field(f.Twin))
	} else {
		w.Copy(w.field(f), w.field(f.Twin), f.Schema)
	}
}

// keepEmpty turns the copy of a nil list or map into the empty one that the stash says it was.
func (w *writer) keepEmpty(f *model.PairedField) {
	if !f.MayVanish() || !f.Schema.IsGoCollection() || f.Value.Method != model.ByCopy {
		return
	}
	value := w.field(f)
	if f.Schema.Pointer {
		value = gofile.Deref(value)
	}
	w.Block("if "+value+" == nil", func() { w.Line("%s = %s{}", value, w.ValueType(f.Schema)) })
}

// fill sets a field that the source lacks, unless the struct that it belongs in is gone.
func (w *writer) fill(f *model.PairedField, value string) statement {
	return statement{w.exists(f.Anchor()), func() { w.assign(f, value) }}
}

// assign sets a field of the target, and makes the structs around it only for a value that is not zero.
func (w *writer) assign(f *model.PairedField, value string) {
	if w.isReached(f) {
		w.Line("%s = %s", w.field(f), value)
		return
	}
	w.block(fmt.Sprintf("if value := %s; %s", value, nonZero("value", f.Schema)), nil, func() {
		w.allocate(f)
		w.Line("%s = value", w.field(f))
	})
}

// stash keeps what the target does not show of a field of the source.
func (w *writer) stash(f *model.PairedField) []statement {
	var statements []statement
	add := func(test condition, call string) {
		statements = append(statements, statement{test, func() { w.Line("%s", call) }})
	}
	switch {
	case f.Computed != nil:
		statements = append(statements, statement{w.exists(f.Anchor()), func() { w.stashComputed(f) }})
	case f.Twin == nil && !f.Open:
		add(allOf(w.reachable(f, 0), w.isSet(f)), fmt.Sprintf("zzSave(at, %s, %s)", quotedPath(f), w.field(f)))
	case f.ShowsFirstItem():
		add(allOf(w.exists(f), w.hasItems(f).not()), fmt.Sprintf("zzSave(at, %s, %s)", quotedPath(f), w.field(f)))
	}
	if f.MayVanish() {
		add(w.vanishes(f), fmt.Sprintf("at.notePresent(%s)", quotedPath(f)))
	}
	if f.MayAppear() {
		add(w.appears(f), fmt.Sprintf("at.noteAbsent(%s)", quotedPath(f)))
	}
	return statements
}

func (w *writer) stashComputed(f *model.PairedField) {
	actual := w.field(f)
	if !w.isReached(f) {
		actual = w.Local("actual")
		w.Line("var %s %s", actual, w.Type(f.Schema))
		w.when(w.reachable(f, 0), func() { w.Line("%s = %s", actual, w.field(f)) })
	}
	w.Line("zzSaveUnlessComputed(at, %s, %s, out, %s)", quotedPath(f), computeHook(f), actual)
}

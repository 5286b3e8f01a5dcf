package conversion

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// valueOf returns s without its pointer.
func valueOf(s *model.Schema) *model.Schema {
	value := *s
	value.Pointer = false
	return &value
}

// convert sets out, a field or element, from in, which is not nil. at spells their place in the stash.
func (w *writer) convert(out, in, at string, v *valuePair) {
	source, target := v.schemas[w.from], v.schemas[w.from.other()]
	if source.Pointer {
		in = gofile.Deref(in)
	}
	if value := w.expression(in, at, v); value != "" {
		if target.Pointer {
			value = "pointerTo(" + value + ")"
		}
		w.Line("%s = %s", out, value)
		return
	}
	if target.Pointer {
		w.Line("%s = new(%s)", out, w.ValueType(target))
		out = gofile.Deref(out)
	}
	switch v.how {
	case byFunction:
		arguments := gofile.Address(in) + ", " + gofile.Address(out)
		if v.stashes() {
			arguments = at + ", " + arguments
		}
		w.Line("%s(%s)", v.structs.names[w.from], arguments)
	case byItems:
		w.Scope(func() { w.convertItems(out, in, at, v) })
	case byEntries:
		w.Scope(func() { w.convertEntries(out, in, at, v) })
	default:
		w.CopyValue(out, in, target)
	}
}

// expression spells the converted value without its pointer, or returns "" if that takes statements.
func (w *writer) expression(in, at string, v *valuePair) string {
	target := v.schemas[w.from.other()]
	switch {
	case v.how == byHook:
		return fmt.Sprintf("convertByHook(%s, %s, %s, %s)", at, in, v.hooks[w.from].name, v.hooks[w.from.other()].name)
	case v.how == byCast && basicOf(target) == "[]byte":
		return fmt.Sprintf("append(%s{}, %s...)", w.ValueType(target), in)
	case v.how == byCast:
		return fmt.Sprintf("%s(%s)", w.ValueType(target), in)
	case v.how == byCopy && w.IsPlain(valueOf(target)):
		return in
	}
	return ""
}

// convertItems converts a list. A stashed field is tied to its item by the item's key, or else by the list as a whole.
func (w *writer) convertItems(out, in, at string, v *valuePair) {
	w.Line("%s = make(%s, len(%s))", out, w.ValueType(v.schemas[w.from.other()]), in)
	i, keys := w.Local("i"), v.keys()
	item := gofile.Index(in, i)
	loop := func(at string) {
		w.Block(fmt.Sprintf("for %s := range %s", i, in), func() { w.convertElement(gofile.Index(out, i), item, at, v.element) })
	}
	if !v.stashes() {
		loop("")
		return
	}
	items := w.Local("items")
	if keys == nil || v.element.schemas[before].Pointer != v.element.schemas[after].Pointer {
		w.Line("%s := %s.unkeyedList(%s)", items, at, in)
		loop(fmt.Sprintf("%s.item(%s)", items, i))
		w.Line("%s.seal(%s)", items, out)
		return
	}
	parts := make([]string, len(keys))
	for k, key := range keys {
		parts[k] = w.keyValue(item, key.on(w.from))
	}
	w.Line("%s := %s.keyedList()", items, at)
	loop(fmt.Sprintf("%s.next(%s)", items, strings.Join(parts, ", ")))
}

// keyValue spells one key of an item. An unset key counts as its default, which the server may fill in at any time.
func (w *writer) keyValue(item string, key *node) string {
	value, basic := item+key.selector(), basicOf(key.Schema)
	fallback, _ := gofile.Scalar(basic, cmp.Or(scalarDefault(key.on(after)), scalarDefault(key.on(before))))
	switch zero := zeroLiterals[model.Basics[basic].Type]; {
	case zero == "" || basic == "[]byte":
		return value
	case key.Schema.Pointer:
		return fmt.Sprintf("valueOr(%s, %s)", value, cmp.Or(fallback, zero))
	case fallback != "" && key.OmitsZero():
		return fmt.Sprintf("%s.Or(%s, %s)", w.Import("cmp"), value, fallback)
	}
	return value
}

var zeroLiterals = map[string]string{"string": `""`, "boolean": "false", "integer": "0", "number": "0"}

func scalarDefault(n *node) any {
	switch value := n.Schema.GoDefault().(type) {
	case string, bool, int64, float64:
		return value
	}
	return nil
}

func (w *writer) convertEntries(out, in, at string, v *valuePair) {
	source, target := v.schemas[w.from], v.schemas[w.from.other()]
	w.Line("%s = make(%s, len(%s))", out, w.ValueType(target), in)
	key, value := w.Local("key"), w.Local("value")
	targetKey := key
	if source.GoStructure().KeyID() != target.GoStructure().KeyID() {
		targetKey = fmt.Sprintf("%s(%s)", w.KeyType(target.GoStructure()), key)
	}
	w.Block(fmt.Sprintf("for %s, %s := range %s", key, value, in), func() {
		element := v.element
		if !element.schemas[before].Nilable() && !element.schemas[after].Nilable() {
			if converted := w.expression(value, "", element); converted != "" {
				w.Line("%s = %s", gofile.Index(out, targetKey), converted)
				return
			}
		}
		converted := w.Local("converted")
		w.Line("var %s %s", converted, w.Type(element.schemas[w.from.other()]))
		w.convertElement(converted, value, fmt.Sprintf("%s.entry(%s)", at, key), element)
		w.Line("%s = %s", gofile.Index(out, targetKey), converted)
	})
}

// convertElement converts an element of a list or map. Nil stays nil, and comes back as nil where it cannot stay.
func (w *writer) convertElement(out, in, at string, v *valuePair) {
	source := v.schemas[w.from]
	test := always
	switch {
	case source.Nilable():
		test = differs(in, "nil")
	case v.losesNil(w.from.other()):
		test = anyOf(nonZero(in, source), holds(at+`.wasAbsent("")`).not())
	}
	w.when(test, func() { w.convert(out, in, at, v) })
	if v.losesNil(w.from) {
		w.when(test.not(), func() { w.Line(`%s.noteAbsent("")`, at) })
	}
}

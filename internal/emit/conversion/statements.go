package conversion

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// convert sets out, a field or element, from in, which is not nil. at is the Go for their position in the stash.
func (w *writer) convert(out, in, at string, v *model.ValuePair) {
	source, target := v.Schemas[w.from], v.Schemas[w.from.Other()]
	if v.Method == model.ByFirstItem {
		w.convertFirstItem(out, in, at, v)
		return
	}
	if source.Pointer {
		in = gofile.Deref(in)
	}
	if value := w.expression(in, at, v); value != "" {
		if target.Pointer {
			value = "zzPointerTo(" + value + ")"
		}
		w.Line("%s = %s", out, value)
		return
	}
	if target.Pointer {
		w.Line("%s = new(%s)", out, w.ValueType(target))
		out = gofile.Deref(out)
	}
	switch v.Method {
	case model.ByFunction:
		arguments := gofile.Address(in) + ", " + gofile.Address(out)
		if v.Lossy() {
			arguments = at + ", " + arguments
		}
		w.Line("%s(%s)", w.names[v.Structs][w.from], arguments)
	case model.ByItems:
		w.Scope(func() { w.convertItems(out, in, at, v) })
	case model.ByEntries:
		w.Scope(func() { w.convertEntries(out, in, at, v) })
	case model.ByKey:
		convert := w.convertMapToList
		if w.from == v.List {
			convert = w.convertListToMap
		}
		w.Scope(func() { convert(out, in, at, v) })
	default:
		w.CopyValue(out, in, target)
	}
}

// expression formats the converted value without its pointer, or returns "" if that takes statements.
func (w *writer) expression(in, at string, v *model.ValuePair) string {
	target := v.Schemas[w.from.Other()]
	switch {
	case v.IsHookLike():
		helper := "zzConvertByHook"
		if v.Method == model.ByHook && v.AlwaysEncoded[w.from] {
			helper = "zzConvertRequired"
		}
		return fmt.Sprintf("%s(%s, %s, %s, %s)", helper, at, in, w.hook(v, w.from), w.hook(v, w.from.Other()))
	case v.Method == model.ByCast && target.GoBasic() == "[]byte":
		return fmt.Sprintf("append(%s{}, %s...)", w.ValueType(target), in)
	case v.Method == model.ByCast:
		return fmt.Sprintf("%s(%s)", w.ValueType(target), in)
	case v.Method == model.ByCopy && w.IsPlain(target.WithoutPointer()):
		return in
	}
	return ""
}

// convertItems converts a list. A stashed field is tied to its item by the item's key, or else by the list as a whole.
func (w *writer) convertItems(out, in, at string, v *model.ValuePair) {
	w.Line("%s = make(%s, len(%s))", out, w.ValueType(v.Schemas[w.from.Other()]), in)
	i, keys := w.Local("i"), listKeys(v)
	item := gofile.Index(in, i)
	loop := func(at string) {
		w.Block(fmt.Sprintf("for %s := range %s", i, in), func() {
			w.convertElement(gofile.Index(out, i), item, at, v.Element)
		})
	}
	if !v.Lossy() {
		loop("")
		return
	}
	items := w.Local("items")
	if keys == nil || v.Element.Schemas[model.Before].Pointer != v.Element.Schemas[model.After].Pointer {
		w.Line("%s := %s.unkeyedList(%s)", items, at, in)
		loop(fmt.Sprintf("%s.item(%s)", items, i))
		w.Line("%s.seal(%s)", items, out)
		return
	}
	parts := make([]string, len(keys))
	for k, key := range keys {
		parts[k] = w.keyValue(item, key.On(w.from))
	}
	w.Line("%s := %s.keyedList()", items, at)
	loop(fmt.Sprintf("%s.next(%s)", items, strings.Join(parts, ", ")))
}

// keyValue formats one key of an item. An unset key counts as its default, which the server may fill in at any time.
func (w *writer) keyValue(item string, key *model.PairedField) string {
	value, basic := item+key.Selector(), key.Schema.GoBasic()
	keyDefault := cmp.Or(scalarDefault(key.On(model.After)), scalarDefault(key.On(model.Before)))
	fallback, _ := gofile.Scalar(basic, keyDefault)
	switch zero := zeroLiterals[model.Basics[basic].Type]; {
	case zero == "" || basic == "[]byte":
		return value
	case key.Schema.Pointer:
		return fmt.Sprintf("zzValueOr(%s, %s)", value, cmp.Or(fallback, zero))
	case fallback != "" && key.OmitsZero():
		return fmt.Sprintf("%s.Or(%s, %s)", w.Import("cmp"), value, fallback)
	}
	return value
}

var zeroLiterals = map[string]string{"string": `""`, "boolean": "false", "integer": "0", "number": "0"}

func scalarDefault(f *model.PairedField) any {
	switch value := f.Schema.GoDefault().(type) {
	case string, bool, int64, float64:
		return value
	}
	return nil
}

func (w *writer) convertEntries(out, in, at string, v *model.ValuePair) {
	source, target := v.Schemas[w.from], v.Schemas[w.from.Other()]
	w.Line("%s = make(%s, len(%s))", out, w.ValueType(target), in)
	key, value := w.Local("key"), w.Local("value")
	targetKey := key
	if source.GoStructure().KeyID() != target.GoStructure().KeyID() {
		targetKey = fmt.Sprintf("%s(%s)", w.KeyType(target.GoStructure()), key)
	}
	w.Block(fmt.Sprintf("for %s, %s := range %s", key, value, in), func() {
		element := v.Element
		if !element.Lossy() && !element.Schemas[model.Before].Nilable() && !element.Schemas[model.After].Nilable() {
			if converted := w.expression(value, "", element); converted != "" {
				w.Line("%s = %s", gofile.Index(out, targetKey), converted)
				return
			}
		}
		converted := w.Local("converted")
		w.Line("var %s %s", converted, w.Type(element.Schemas[w.from.Other()]))
		w.convertElement(converted, value, fmt.Sprintf("%s.entry(%s)", at, key), element)
		w.Line("%s = %s", gofile.Index(out, targetKey), converted)
	})
}

// convertElement converts an element of a list or map. Nil stays nil, and comes back as nil where it cannot stay.
func (w *writer) convertElement(out, in, at string, v *model.ValuePair) {
	source := v.Schemas[w.from]
	test := always
	switch {
	case source.Nilable():
		test = differs(in, "nil")
	case v.LosesNil(w.from.Other()):
		test = anyOf(nonZero(in, source), holds(at+`.wasAbsent("")`).not())
	}
	w.when(test, func() { w.convert(out, in, at, v) })
	if v.LosesNil(w.from) {
		w.when(test.not(), func() { w.Line(`%s.noteAbsent("")`, at) })
	}
}

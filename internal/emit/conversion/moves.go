package conversion

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// This file writes the conversions that a move declares, and those between two sizes of integer and between
// one value and a list, which need no declaration.

func hasDeclaredMove(pair *model.StructPair) bool {
	return slices.ContainsFunc(pair.Fields(), func(f *model.PairedField) bool {
		for v := f.Value; v != nil; v = v.Element {
			if v.ChangesType() && v.Method != model.ByHook {
				return true
			}
		}
		return false
	})
}

// hook formats the function that converts a scalar from one side.
func (w *writer) hook(v *model.ValuePair, from model.Side) string {
	source, target := v.Schemas[from], v.Schemas[from.Other()]
	switch v.Method {
	case model.ByValues:
		return fmt.Sprintf("zzRename(map[%s]%s{%s})", w.ValueType(source), w.ValueType(target), renamedValues(v, from))
	case model.ByResize:
		return fmt.Sprintf("zzResize[%s, %s]", w.ValueType(source), w.ValueType(target))
	case model.ByUnit:
		direction, integer, measure := "To", source, target
		if source.GoBasic() == "" {
			direction, integer, measure = "From", target, source
		}
		name, unit := measure.GoNamed().Name, gofile.Quote(v.Move.Unit.Value)
		if name == "Duration" {
			unit = w.Import("time") + "." + model.DurationUnits[v.Move.Unit.Value]
		}
		return fmt.Sprintf("zz%s%s[%s](%s)", direction, name, w.ValueType(integer), unit)
	default:
		return v.Hooks[from].Name
	}
}

// renamedValues formats the entries of a map literal. Of several values that become one, the first is the way back.
func renamedValues(v *model.ValuePair, from model.Side) string {
	var keys, entries []string
	for _, renamed := range v.Values {
		key, _ := gofile.Scalar(v.Schemas[from].GoBasic(), renamed[from])
		value, _ := gofile.Scalar(v.Schemas[from.Other()].GoBasic(), renamed[from.Other()])
		if !slices.Contains(keys, key) {
			keys, entries = append(keys, key), append(entries, key+": "+value)
		}
	}
	return strings.Join(entries, ", ")
}

// convertFirstItem converts between one value and a list that starts with it. The list is not empty.
func (w *writer) convertFirstItem(out, in, at string, v *model.ValuePair) {
	list := v.Schemas[v.List]
	if w.from == v.List {
		if list.Pointer {
			in = gofile.Deref(in)
		}
		w.convert(out, gofile.Index(in, "0"), at, v.Element)
		w.Block("if len("+in+") > 1", func() { w.Line(`zzSave(%s, "", %s)`, at, in) })
		return
	}
	if list.Pointer {
		w.Line("%s = new(%s)", out, w.ValueType(list))
		out = gofile.Deref(out)
	}
	w.Line("%s = make(%s, 1)", out, w.ValueType(list))
	w.convert(gofile.Index(out, "0"), in, at, v.Element)
	w.Line("%s = zzRestoreOtherItems(%s, %s)", out, at, out)
}

// hasItems holds if a list, once reached, is not empty.
func (w *writer) hasItems(f *model.PairedField) condition {
	if f.Schema.Pointer {
		return allOf(differs(w.field(f), "nil"), differs("len("+gofile.Deref(w.field(f))+")", "0"))
	}
	return differs("len("+w.field(f)+")", "0")
}

func (w *writer) convertListToMap(out, in, at string, v *model.ValuePair) {
	target := v.Schemas[w.from.Other()]
	keys, i, converted := w.Local("keys"), w.Local("i"), w.Local("converted")
	item, key := gofile.Index(in, i), gofile.Index(keys, i)
	entry := fmt.Sprintf("%s.entry(%s)", at, key)
	w.Line("%s = make(%s, len(%s))", out, w.ValueType(target), in)
	w.Line("%s := make([]string, len(%s))", keys, in)
	w.Block(fmt.Sprintf("for %s := range %s", i, in), func() {
		name := item + "." + v.Key.GoName
		if v.Key.Schema.Pointer {
			name = "zzValueOr(" + name + `, "")`
			w.Block(fmt.Sprintf("if %s.%s == nil", item, v.Key.GoName), func() {
				w.Line(`%s.entry("").noteAbsent(%s)`, at, gofile.Quote(v.Key.Name))
			})
		}
		w.Line("%s = %s", key, cast("string", w.ValueType(v.Key.Schema), name))
		elem := v.Element.Schemas[w.from.Other()]
		w.Line("var %s %s", converted, w.Type(elem))
		w.convertElement(converted, item+valueSelector(v), entry, v.Element)
		if holdsCollection(v) {
			// The API server would drop an entry whose value is null.
			w.Block(fmt.Sprintf(`if %s == nil && !%s.wasAbsent("")`, converted, entry), func() {
				w.Line("%s = %s{}", converted, w.ValueType(elem))
				if !slices.Contains(v.Value.JSONOptions, "omitempty") {
					w.Line(`%s.noteAbsent("")`, entry)
				}
			})
		}
		if v.HasOtherFields {
			w.Line("zzSaveOtherFields(%s, %s, %s, %s)", entry, item, gofile.Quote(v.Key.Name), gofile.Quote(v.Value.Name))
		}
		w.Line("%s = %s", gofile.Index(out, cast(w.KeyType(target.GoStructure()), "string", key)), converted)
	})
	w.Line("zzSaveOrder(%s, %s, %s, %s)", at, keys, in, out)
}

func (w *writer) convertMapToList(out, in, at string, v *model.ValuePair) {
	source, target := v.Schemas[w.from], v.Schemas[w.from.Other()]
	i, key, value := w.Local("i"), w.Local("key"), w.Local("value")
	item, entry := gofile.Index(out, i), fmt.Sprintf("%s.entry(%s)", at, key)
	w.Line("%s = make(%s, len(%s))", out, w.ValueType(target), in)
	w.Block(fmt.Sprintf("for %s, %s := range zzRestoreOrder(%s, %s)", i, key, at, in), func() {
		if v.HasOtherFields {
			w.Line(`%s = zzRestore[%s](%s.suffixed("+"), "")`, item, w.Type(target.GoStructure().Elem), entry)
		}
		w.Line("%s := %s", value, gofile.Index(in, key))
		shown := always
		if holdsCollection(v) {
			w.Block("if "+value+" == nil", func() { w.Line(`%s.noteAbsent("")`, entry) })
			shown = anyOf(differs("len("+value+")", "0"), holds(entry+`.wasAbsent("")`).not())
		}
		w.when(shown, func() { w.convertElement(item+valueSelector(v), value, entry, v.Element) })
		name := cast(w.ValueType(v.Key.Schema), w.KeyType(source.GoStructure()), key)
		hasKey := always
		if v.Key.Schema.Pointer {
			name = "zzPointerTo(" + name + ")"
			hasKey = holds(fmt.Sprintf("%s.wasAbsent(%s)", entry, gofile.Quote(v.Key.Name))).not()
		}
		w.when(hasKey, func() { w.Line("%s.%s = %s", item, v.Key.GoName, name) })
	})
	w.Line("%s = zzRestoreWholeList(%s, %s, %s)", out, at, in, out)
}

// valueSelector selects what a map holds of an item.
func valueSelector(v *model.ValuePair) string {
	if v.Value == nil {
		return ""
	}
	return "." + v.Value.GoName
}

func holdsCollection(v *model.ValuePair) bool {
	elem := v.Element.Schemas[v.List.Other()]
	return v.Value != nil && !elem.Pointer && elem.IsGoCollection()
}

// cast converts a value to a Go type, unless it has that type.
func cast(to, from, value string) string {
	if to == from {
		return value
	}
	return to + "(" + value + ")"
}

package convtable

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// fieldLister lists the fields that differ between two versions.
type fieldLister struct {
	// differs has the pairs of structs with such a field, at any depth.
	differs map[*model.StructPair]bool
	// names has the name of each pair that the current link uses, and used has them in order.
	names map[*model.StructPair]string
	used  []*model.StructPair
	// needsFingerprints is set if the items of a list without keys differ.
	needsFingerprints bool
}

func newFieldLister(group *model.Group) *fieldLister {
	l := &fieldLister{differs: map[*model.StructPair]bool{}, names: map[*model.StructPair]string{}}
	// This repeats because types can be recursive.
	for changed := true; changed; {
		changed = false
		for _, pair := range slices.Backward(group.StructPairs) {
			if !l.differs[pair] && len(l.fields(pair)) > 0 {
				l.differs[pair], changed = true, true
			}
		}
	}
	return l
}

// structs returns the fields of each struct in a link, by its name. It is nil if the two versions do not differ.
func (l *fieldLister) structs(kind string, root *model.StructPair) map[string][]converter.Field {
	if !l.differs[root] {
		return nil
	}
	l.names, l.used = map[*model.StructPair]string{root: kind}, []*model.StructPair{root}
	structs := map[string][]converter.Field{}
	// Listing the fields of one struct may add others.
	for len(structs) < len(l.used) {
		next := l.used[len(structs)]
		structs[l.names[next]] = l.fields(next)
	}
	return structs
}

// name names a pair after its type. One type can be in several pairs, under different moves.
func (l *fieldLister) name(pair *model.StructPair) string {
	if l.names[pair] == "" {
		name := pair.Types[model.After].Name
		for n := 2; slices.ContainsFunc(l.used, func(p *model.StructPair) bool { return l.names[p] == name }); n++ {
			name = pair.Types[model.After].Name + " " + strconv.Itoa(n)
		}
		l.names[pair], l.used = name, append(l.used, pair)
	}
	return l.names[pair]
}

func (l *fieldLister) fields(pair *model.StructPair) (fields []converter.Field) {
	for _, f := range pair.Fields() {
		if f.Counterpart == nil {
			fields = append(fields, loneField(f))
		} else if f.Side == model.Before {
			if field, differs := l.pairedField(f, f.Counterpart); differs {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// pathOf is a field's key in the annotation. Unknown fields are under "*".
func pathOf(f *model.PairedField) string {
	if f.IsUnknownFields() {
		return strings.TrimPrefix(f.Parent.Path.String()+".*", ".")
	}
	return f.Path.String()
}

// loneField returns the entry for a field that only one version has.
func loneField(f *model.PairedField) converter.Field {
	var paths [2]string
	var zeros [2]converter.Zero
	var declared [2][]string
	paths[f.Side] = pathOf(f)
	if zero := zeroOf(f); zero.Use == converter.Written || f.Open || f.Computed != nil {
		zeros[f.Side] = zero
	}
	field := converter.Field{
		Before: paths[model.Before], After: paths[model.After], Open: f.Open,
		ZeroBefore: zeros[model.Before], ZeroAfter: zeros[model.After],
	}
	if f.Computed != nil {
		field.Compute = Hook(f.Computed.Name)
	}
	if f.IsUnknownFields() {
		declared[f.Side] = f.Parent.Schema.PropertyNames()
		field.Unknown = &converter.Unknown{Before: declared[model.Before], After: declared[model.After]}
	}
	return field
}

// pairedField returns the entry for a field that both versions have, and whether it needs one.
func (l *fieldLister) pairedField(before, after *model.PairedField) (field converter.Field, differs bool) {
	field = converter.Field{Before: pathOf(before), After: pathOf(after), Open: before.Open}
	if before.IsUnknownFields() {
		declared := before.Value.Declared
		field.Unknown = &converter.Unknown{Before: declared[model.Before], After: declared[model.After]}
		return field, before.Value.Method == model.ByUnknownFields
	}
	if !before.Open {
		field.Value = l.value(before.Value)
	}
	field.Nullable = field.Value != nil && (before.Schema.Flag("nullable") || after.Schema.Flag("nullable"))
	zeroBefore, zeroAfter := zeroOf(before), zeroOf(after)
	mayAppear := before.MayAppear() || after.MayAppear() ||
		before.Open && (before.IsBehindPointer() || after.IsBehindPointer()) && zeroBefore.Use == converter.Written
	// Converting a value that Go leaves out, or what is in it, may give one that Go keeps.
	mayChangeZero := before.Open || field.Value != nil && !isCollection(field.Value)
	if zeroBefore.Use != zeroAfter.Use || mayAppear || mayChangeZero && zeroBefore.Use != converter.Written {
		field.ZeroBefore, field.ZeroAfter = zeroBefore, zeroAfter
	}
	hasZero := field.ZeroBefore.Use != 0 || field.ZeroAfter.Use != 0
	return field, before.IsMoved() || field.Value != nil || hasZero || mayAppear
}

func isCollection(value converter.Value) bool {
	switch value.(type) {
	case converter.List, converter.Map:
		return true
	}
	return false
}

// value returns what converts a value, or nil if its JSON stays as it is.
func (l *fieldLister) value(v *model.ValuePair) converter.Value {
	switch v.Method {
	case model.ByFunction:
		if l.differs[v.Structs] {
			return converter.Struct(l.name(v.Structs))
		}
	case model.ByItems:
		if items := l.element(v.Element); items != nil {
			list := converter.List{Keys: listKeys(v), Items: items}
			l.needsFingerprints = l.needsFingerprints || list.Keys == nil
			return list
		}
	case model.ByEntries:
		if values := l.element(v.Element); values != nil {
			return converter.Map{Values: values}
		}
	case model.ByHook:
		return converter.Hooks{FromBefore: Hook(v.Hooks[model.Before].Name), FromAfter: Hook(v.Hooks[model.After].Name)}
	case model.ByValues:
		var renamed converter.Renamed
		for _, both := range v.Values {
			renamed = append(renamed, [2]string{jsonval.Text(both[model.Before]), jsonval.Text(both[model.After])})
		}
		return renamed
	case model.ByResize:
		if v.Schemas[model.Before].GoBasic() == "int32" {
			return converter.Resized{Int32: converter.Before}
		}
		return converter.Resized{Int32: converter.After}
	case model.ByUnit:
		return unit(v)
	case model.ByFirstItem:
		return converter.FirstItem{List: converter.Side(v.List), Item: l.value(v.Element)}
	case model.ByKey:
		return l.listAndMap(v)
	}
	return nil
}

// element is value for an item of a list or an entry of a map.
func (l *fieldLister) element(v *model.ValuePair) converter.Value {
	value := l.value(v)
	for _, s := range model.Sides {
		if zero := zeroJSON(v.Schemas[s.Other()]); v.LosesNil(s) && zero != nil {
			return converter.Pointer{Side: converter.Side(s), Zero: jsonval.Text(zero), Value: value}
		}
	}
	return value
}

func unit(v *model.ValuePair) converter.Unit {
	integer := model.Before
	if v.Schemas[integer].GoBasic() == "" {
		integer = model.After
	}
	u := converter.Unit{Integer: converter.Side(integer), Int32: v.Schemas[integer].GoBasic() == "int32"}
	if v.Schemas[integer.Other()].GoID() == model.Duration {
		u.Duration = v.Move.Unit.Value
	} else {
		u.Quantity = v.Move.Unit.Value
	}
	return u
}

func (l *fieldLister) listAndMap(v *model.ValuePair) converter.ListAndMap {
	entry := converter.ListAndMap{List: converter.Side(v.List), Key: v.Key.Name, Element: l.element(v.Element)}
	if v.Value == nil {
		return entry
	}
	entry.Value = v.Value.Name
	switch elem := v.Element.Schemas[v.List.Other()]; {
	case !elem.Pointer && elem.IsGoCollection():
		entry.Zero, entry.Omitted = emptyJSON(elem), slices.Contains(v.Value.JSONOptions, "omitempty")
	case !v.Value.Schema.Nilable() && v.Value.OmitsZero() && zeroJSON(elem.WithoutPointer()) != nil:
		entry.Zero, entry.Omitted = jsonval.Text(zeroJSON(elem.WithoutPointer())), true
	}
	others, _ := zeroJSON(v.Schemas[v.List].GoStructure().Elem).(jsonval.Object)
	delete(others, entry.Key)
	if delete(others, entry.Value); len(others) > 0 {
		entry.Others = jsonval.Text(others)
	}
	return entry
}

// listKeys returns the fields that identify an item of a list in both versions. It is nil if none do.
func listKeys(v *model.ValuePair) (keys []converter.Key) {
	items := v.Element
	if items.Method != model.ByFunction || items.Schemas[model.Before].Pointer != items.Schemas[model.After].Pointer {
		return nil
	}
	for _, s := range []model.Side{model.After, model.Before} {
		var found []converter.Key
		names := v.Schemas[s].ListKeys()
		for _, name := range names {
			if f := items.Structs.Roots[s].Child(name); f != nil && canBeKey(f) {
				before, after := f.On(model.Before), f.On(model.After)
				unset := cmp.Or(scalarDefault(after), scalarDefault(before), zeroJSON(f.Schema.WithoutPointer()))
				found = append(found, converter.Key{
					Before: before.Path.String(), After: after.Path.String(), Unset: jsonval.Text(unset),
				})
			}
		}
		for _, key := range found {
			if len(found) == len(names) && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func canBeKey(f *model.PairedField) bool {
	return f.Value != nil && !f.Value.ChangesType() && f.Schema.GoShape() == model.Leaf &&
		!f.IsBehindPointer() && !f.Counterpart.IsBehindPointer()
}

func scalarDefault(f *model.PairedField) any {
	switch value := f.Schema.GoDefault().(type) {
	case string, bool, int64, float64:
		return value
	}
	return nil
}

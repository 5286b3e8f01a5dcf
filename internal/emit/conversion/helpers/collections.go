package helpers

import (
	"maps"
	"slices"
)

// zzSaveOrder stashes what a map cannot show of the list that it was made from: the order of the keys or, if some
// are repeated, the whole list.
func zzSaveOrder[List, Map any](at zzPlace, keys []string, in List, out Map) {
	if !slices.IsSorted(keys) {
		zzSave(at.suffixed("#"), "", keys)
	}
	if sorted := slices.Sorted(slices.Values(keys)); len(slices.Compact(sorted)) < len(keys) {
		zzSave(at, "", zzWholeList[List, Map]{in, out})
	}
}

// zzWholeList applies while the map is still Computed.
type zzWholeList[List, Map any] struct {
	Actual   List `json:"actual"`
	Computed Map  `json:"computed"`
}

// zzRestoreOrder returns the keys of a map in the order that its list had. New keys follow, sorted.
func zzRestoreOrder[Map ~map[Key]Value, Key ~string, Value any](at zzPlace, in Map) []Key {
	var keys []Key
	left := maps.Clone(in)
	for _, key := range append(zzRestore[[]Key](at.suffixed("#"), ""), slices.Sorted(maps.Keys(in))...) {
		if _, isLeft := left[key]; isLeft {
			keys = append(keys, key)
			delete(left, key)
		}
	}
	return keys
}

// zzRestoreWholeList returns the list that zzSaveOrder stashed, if the map has not been edited, and else out.
func zzRestoreWholeList[List, Map any](at zzPlace, in Map, out List) List {
	if kept := zzRestore[*zzWholeList[List, Map]](at, ""); kept != nil && zzSameJSON(kept.Computed, in) {
		return kept.Actual
	}
	return out
}

// zzSaveOtherFields stashes the fields of an item but for those that make the entry of a map.
func zzSaveOtherFields[Item any](at zzPlace, item Item, key, value string) {
	fields, _ := zzDecode(at.stash.encode(&item)).(map[string]any)
	blank, _ := zzDecode(at.stash.encode(new(Item))).(map[string]any)
	maps.DeleteFunc(fields, func(name string, field any) bool {
		zero, isAlwaysThere := blank[name]
		return name == key || name == value || isAlwaysThere && zzSameJSON(field, zero)
	})
	if len(fields) > 0 {
		zzSave(at.suffixed("+"), "", fields)
	}
}

// zzRestoreOtherItems appends the items that followed the first one, which the other version showed alone.
func zzRestoreOtherItems[List ~[]Item, Item any](at zzPlace, first List) List {
	kept := zzRestore[List](at, "")
	if len(kept) < 2 {
		return first
	}
	others := kept[1:]
	if !zzSameJSON(kept[0], first[0]) {
		others = slices.DeleteFunc(others, func(item Item) bool { return zzSameJSON(item, first[0]) })
	}
	return append(first, others...)
}

// zzRestoreEmptyList returns a list that had no first item to show, or the zero value.
func zzRestoreEmptyList[List any](at zzPlace, name string) (zero List) {
	if string(at.get(name)) != "[]" {
		return zero
	}
	return zzRestore[List](at, name)
}

package converter

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
)

// FirstItem converts between one value and a list that starts with it.
type FirstItem struct {
	List Side
	Item Value
}

func (f FirstItem) convert(at place, value any) any {
	if at.step.from == f.List {
		items, isList := value.([]any)
		if !isList {
			return value
		}
		if len(items) != 1 {
			at.save(runtime.DeepCopyJSONValue(items))
		}
		if len(items) == 0 {
			return absent
		}
		return convertBy(f.Item, at, items[0])
	}
	kept, wasSaved := at.restore().([]any)
	if value == absent && wasSaved && len(kept) == 0 {
		return kept
	}
	if value == absent || value == nil {
		return value
	}
	first := convertBy(f.Item, at, value)
	if len(kept) < 2 {
		return []any{first}
	}
	others := kept[1:]
	// An edit may have made the first item equal to a later one, which a set does not allow.
	if !equal(kept[0], first) {
		others = slices.DeleteFunc(others, func(item any) bool { return equal(item, first) })
	}
	return append([]any{first}, others...)
}

// ListAndMap converts between a list of objects and a map.
type ListAndMap struct {
	List Side
	// Key and Value name the fields of an item that make an entry. Without Value, the rest of the item is the value.
	Key, Value string
	// Element converts the value.
	Element Value
	// Zero is the JSON of the entry for an item that lacks Value, where the API server would drop null.
	// Omitted is set if Go leaves that value out of an item.
	Zero    string
	Omitted bool
	// Others has the JSON of the item's other fields that Go always writes.
	Others string
}

func (l ListAndMap) convert(at place, value any) any {
	if items, isList := value.([]any); isList {
		return l.toMap(at, items)
	}
	if entries, isMap := value.(map[string]any); isMap {
		return l.toList(at, entries)
	}
	return value
}

func (l ListAndMap) toMap(at place, items []any) map[string]any {
	entries, keys := map[string]any{}, make([]string, len(items))
	for i, item := range items {
		fields, _ := runtime.DeepCopyJSONValue(item).(map[string]any)
		if fields == nil {
			fields = map[string]any{}
		}
		key, hasKey := fields[l.Key].(string)
		entry := at.child(label(key))
		if !hasKey {
			entry.child(l.Key + presenceKey).save(false)
		}
		delete(fields, l.Key)
		keys[i], entries[key] = key, l.entryOf(entry, fields)
	}
	if !slices.IsSorted(keys) {
		at.suffixed(listKey).save(decode(encode(keys)))
	}
	if len(entries) < len(items) {
		at.saveActual(items, entries)
	}
	return entries
}

// entryOf returns the value in the map for an item without its key.
func (l ListAndMap) entryOf(at place, item map[string]any) any {
	if l.Value == "" {
		return convertBy(l.Element, at, item)
	}
	value := item[l.Value]
	zeros, _ := decode(l.Others).(map[string]any)
	maps.DeleteFunc(item, func(name string, field any) bool {
		return name == l.Value || equal(field, fieldOf(zeros, name)) || field == nil && at.typed
	})
	if len(item) > 0 {
		at.suffixed(othersKey).save(item)
	}
	if value == nil && l.Zero != "" && at.elementNote().peek() != false {
		if !l.Omitted {
			at.elementNote().save(false)
		}
		return decode(l.Zero)
	}
	value = convertBy(l.Element, at, value)
	if l.Omitted && !at.typed && equal(value, decode(l.Zero)) {
		at.elementNote().save(true)
	}
	return value
}

func (l ListAndMap) toList(at place, entries map[string]any) any {
	// A list in which keys repeat is saved whole. It is back if the map was not edited.
	kept, _ := at.restoreActual(entries).([]any)
	if kept != nil {
		return kept
	}
	// The keys have the order that the list had. New ones follow, sorted.
	var keys []string
	_ = recode(at.suffixed(listKey).peek(), &keys)
	items := []any{}
	for _, key := range append(keys, slices.Sorted(maps.Keys(entries))...) {
		value, isLeft := entries[key]
		if !isLeft {
			continue
		}
		delete(entries, key)
		entry := at.child(label(key))
		item := l.itemOf(entry, value)
		if entry.child(l.Key+presenceKey).peek() != false {
			item[l.Key] = key
		}
		items = append(items, item)
	}
	return items
}

// itemOf returns the item, without its key, for a value of the map.
func (l ListAndMap) itemOf(at place, value any) map[string]any {
	item := map[string]any{}
	if l.Value == "" {
		fields, _ := convertBy(l.Element, at, value).(map[string]any)
		maps.Copy(item, fields)
		return item
	}
	for _, others := range []any{decode(l.Others), at.suffixed(othersKey).restore()} {
		fields, _ := others.(map[string]any)
		maps.Copy(item, fields)
	}
	delete(item, l.Value)
	switch note := at.elementNote().peek(); {
	case l.Zero != "" && value == nil:
		at.elementNote().save(false)
	case l.Zero != "" && equal(value, decode(l.Zero)) && (note == false || l.Omitted && note != true):
	default:
		if value = convertBy(l.Element, at, value); value != nil {
			item[l.Value] = value
		}
	}
	return item
}

package converter

// List converts each item of a list. What is saved for an item is tied to its keys, so items can be reordered, added
// and removed. Without keys it is tied to the item's content: see items.go.
type List struct {
	Keys  []Key
	Items Value
}

// Key is a field that identifies an item in both versions.
type Key struct {
	Before, After string
	// Unset is the JSON that an absent key counts as: its default, which the server may fill in at any time, or zero.
	Unset string
}

func (l List) convert(at place, value any) any {
	items, isList := value.([]any)
	if !isList {
		return value
	}
	if l.Keys == nil {
		return l.convertWithoutKeys(at, items)
	}
	seen := map[string]int{}
	for i, item := range items {
		segment := l.label(item, at.step.from)
		// Keys can repeat in a version that does not declare them.
		if seen[segment]++; seen[segment] > 1 {
			segment += indexSegment(seen[segment])
		}
		items[i] = l.Items.convert(at.child(segment), item)
	}
	return items
}

func (l List) label(item any, side Side) string {
	values := make([]any, len(l.Keys))
	for i, key := range l.Keys {
		values[i] = parsePath([2]string{key.Before, key.After}[side]).get(item)
		if values[i] == nil || values[i] == absent {
			values[i] = decode(key.Unset)
		}
	}
	return label(values...)
}

// Map converts each value of a map.
type Map struct{ Values Value }

func (m Map) convert(at place, value any) any {
	entries, _ := value.(map[string]any)
	for key, entry := range entries {
		entries[key] = m.Values.convert(at.child(label(key)), entry)
	}
	return value
}

// Pointer converts an item or entry that Go can make nil on one side only.
type Pointer struct {
	Side Side
	// Zero is the JSON that the other side shows for nil.
	Zero  string
	Value Value
}

func (p Pointer) convert(at place, value any) any {
	switch {
	case at.step.from == p.Side && value == nil:
		at.elementNote().save(false)
		return decode(p.Zero)
	case at.elementNote().peek() == false && isZero(value, decode(p.Zero)):
		return nil
	}
	return convertBy(p.Value, at, value)
}

// convertBy converts a value, which stays as it is if by is nil.
func convertBy(by Value, at place, value any) any {
	if by == nil {
		return value
	}
	return by.convert(at, value)
}

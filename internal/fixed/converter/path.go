package converter

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// The text of a path reads spec.steps["build"].retries. A segment in brackets is a name with special characters,
// the keys of an item, or its index. The keys of an item are called its label.

// parsePath splits the text of a path, in which [*] stands for Each.
func parsePath(text string) Path {
	if text == "" {
		return nil
	}
	path := make(Path, 0, 8)
	for text = strings.TrimLeft(text, "."); text != ""; text = strings.TrimLeft(text, ".") {
		end := strings.IndexAny(text, ".[")
		if end == 0 {
			end = closingBracket(text) + 1
		}
		if end <= 0 {
			end = len(text)
		}
		segment := text[:end]
		if segment == "[*]" {
			segment = Each
		}
		path, text = append(path, segment), text[end:]
	}
	return path
}

// closingBracket returns the index of the first bracket that closes outside a string, or -1.
func closingBracket(text string) int {
	for i, inString := 0, false; i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case text[i] == '"':
			inString = !inString
		case text[i] == ']' && !inString:
			return i
		}
	}
	return -1
}

func (p Path) String() string { return string(p.appendText(nil)) }

func (p Path) appendText(text []byte) []byte {
	for i, segment := range p {
		if segment == Each {
			segment = "[*]"
		}
		if i > 0 && segment[0] != '[' {
			text = append(text, '.')
		}
		text = append(text, segment...)
	}
	return text
}

// join appends a segment, or the text of another path, to the text of a path.
func join(path, segment string) string {
	if path == "" || segment == "" || segment[0] == '[' {
		return path + segment
	}
	return path + "." + segment
}

func (p Path) child(segment string) Path { return append(slices.Clip(p), segment) }

func (p Path) parent() Path { return p[:len(p)-1] }

func (p Path) isIn(outer Path) bool { return len(p) > len(outer) && p.HasPrefix(outer) }

// field returns the path of an object's field.
func (p Path) field(name string) Path { return p.child(segmentOf(name)) }

// segmentOf returns the segment for a field's name.
func segmentOf(name string) string {
	if name == "" || strings.ContainsAny(name, `.[]"!?#+*`) {
		return label(name)
	}
	return name
}

// name returns the name of the field that the path ends in.
func (p Path) name() string { return fieldName(p[len(p)-1]) }

// fieldName returns the name that a segment stands for: a.io/b for ["a.io/b"].
func fieldName(segment string) string {
	if !strings.HasPrefix(segment, `["`) {
		return segment
	}
	var names []string
	if json.Unmarshal([]byte(segment), &names) != nil || len(names) != 1 {
		return segment
	}
	return names[0]
}

// label returns the segment for the entry or item with these keys.
func label(keys ...any) string {
	needsEscape := func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }
	if name, isName := keys[0].(string); isName && len(keys) == 1 && !strings.ContainsFunc(name, needsEscape) {
		return `["` + name + `"]`
	}
	return encode(keys)
}

func indexSegment(i int) string { return "[" + strconv.Itoa(i) + "]" }

// indexOf returns the index that a segment holds, or -1.
func indexOf(segment string) int {
	index, err := strconv.Atoi(strings.Trim(segment, "[]"))
	if err != nil {
		return -1
	}
	return index
}

// get returns the value at a path of field names.
func (p Path) get(value any) any {
	for _, segment := range p {
		object, _ := value.(map[string]any)
		value = fieldOf(object, fieldName(segment))
	}
	return value
}

// set puts a value at a path of field names, and makes the objects on the way.
func (p Path) set(object map[string]any, value any) { p.parent().ensure(object)[p.name()] = value }

// ensure returns the object at a path of field names, which it makes if there is none.
func (p Path) ensure(object map[string]any) map[string]any {
	for _, segment := range p {
		inner, isObject := object[fieldName(segment)].(map[string]any)
		if !isObject {
			inner = map[string]any{}
			object[fieldName(segment)] = inner
		}
		object = inner
	}
	return object
}

// owner returns the object that has, or would have, the field at a path of field names. It is nil if there is none.
func (p Path) owner(object map[string]any) map[string]any {
	owner, _ := p.parent().get(object).(map[string]any)
	return owner
}

// parsedList is a KeyedList with its path parsed.
type parsedList struct {
	path Path
	keys []string
}

// list returns the list map or set at a path, or nil.
func (v *Version) list(path Path) *parsedList {
	for i, list := range v.lists {
		if len(path) == len(list.path) && path.HasPrefix(list.path) {
			return &v.lists[i]
		}
	}
	return nil
}

// label returns the segment that names an item wherever it is in the list.
func (l *parsedList) label(item any) string {
	if l.keys == nil {
		return label(item)
	}
	fields, _ := item.(map[string]any)
	values := make([]any, len(l.keys))
	for i, key := range l.keys {
		values[i] = fields[key]
	}
	return label(values...)
}

// lookup returns the value at a path, which names an item by its label or, in a list without keys, by its index.
func (v *Version) lookup(value any, path Path) any {
	for i, segment := range path {
		if items, isList := value.([]any); !isList {
			object, _ := value.(map[string]any)
			value = fieldOf(object, fieldName(segment))
		} else if at := v.position(path[:i], items, segment); at >= 0 {
			value = items[at]
		} else {
			return absent
		}
	}
	return value
}

// position returns the index of the item that a segment names, or -1.
func (v *Version) position(path Path, items []any, segment string) int {
	if list := v.list(path); list != nil {
		return slices.IndexFunc(items, func(item any) bool { return list.label(item) == segment })
	}
	if at := indexOf(segment); at < len(items) {
		return at
	}
	return -1
}

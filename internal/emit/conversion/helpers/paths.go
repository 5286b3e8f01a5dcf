package helpers

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// zzPath leads to a value in an object's JSON, as the keys of the annotation do. A segment is a name, or is in
// brackets: a name with other characters, the keys of an item, or its index.
type zzPath []string

// zzEach stands in a pattern for every item of a list, or entry of a map.
const zzEach = "[*]"

var zzPathSegment = regexp.MustCompile(`\[(?:"(?:\\.|[^"\\])*"|[^"\]])*\]|[^.\[]+`)

func zzParsePath(text string) zzPath { return zzPathSegment.FindAllString(text, -1) }

func (p zzPath) String() (text string) {
	for _, segment := range p {
		text = zzJoin(text, segment)
	}
	return text
}

func (p zzPath) child(segment string) zzPath { return append(slices.Clip(p), segment) }

// field returns the path of an object's field.
func (p zzPath) field(name string) zzPath {
	if name == "" || strings.ContainsAny(name, `.[]"!?#+*`) {
		return p.child(zzJSON([]string{name}))
	}
	return p.child(name)
}

func (p zzPath) index(i int) zzPath { return p.child("[" + strconv.Itoa(i) + "]") }

// name returns the name of the field that the path ends in.
func (p zzPath) name() string { return zzFieldName(p[len(p)-1]) }

func zzFieldName(segment string) string {
	if !strings.HasPrefix(segment, `["`) {
		return segment
	}
	var names []string
	if json.Unmarshal([]byte(segment), &names) != nil || len(names) != 1 {
		return segment
	}
	return names[0]
}

func (p zzPath) startsWith(pattern zzPath) bool {
	return len(p) >= len(pattern) && slices.EqualFunc(p[:len(pattern)], pattern, func(segment, wanted string) bool {
		return wanted == zzEach || zzFieldName(segment) == zzFieldName(wanted)
	})
}

// list returns the list map or set at a path, or nil.
func (v zzVersion) list(path zzPath) *zzList {
	for i, list := range v.lists {
		if len(path) == len(list.path) && path.startsWith(list.path) {
			return &v.lists[i]
		}
	}
	return nil
}

// label returns the segment that names an item wherever it is in the list.
func (l *zzList) label(item any) string {
	if l.keys == nil {
		return zzJSON([]any{item})
	}
	fields, _ := item.(map[string]any)
	values := make([]any, len(l.keys))
	for i, key := range l.keys {
		values[i] = fields[key]
	}
	return zzJSON(values)
}

// lookup returns the value at a path that has the indexes of items, and the same path with their labels.
func (v zzVersion) lookup(value any, path zzPath) (_ any, labelled zzPath, found bool) {
	labelled, found = slices.Clone(path), true
	for i, segment := range path {
		items, isList := value.([]any)
		if !isList {
			fields, _ := value.(map[string]any)
			value, found = fields[zzFieldName(segment)]
		} else if at := zzIndex(segment); at < 0 || at >= len(items) {
			found = false
		} else if value = items[at]; v.list(path[:i]) != nil {
			labelled[i] = v.list(path[:i]).label(value)
		}
		if !found {
			return nil, labelled, false
		}
	}
	return value, labelled, true
}

// indexed returns a path with the indexes of items in place of their labels, or nil if one of the items is gone.
func (v zzVersion) indexed(value any, labelled zzPath) zzPath {
	var path zzPath
	for _, segment := range labelled {
		parent, _, _ := v.lookup(value, path)
		items, isList := parent.([]any)
		if list := v.list(path); isList && list != nil {
			at := slices.IndexFunc(items, func(item any) bool { return list.label(item) == segment })
			if at < 0 {
				return nil
			}
			path = path.index(at)
		} else {
			path = path.child(segment)
		}
	}
	return path
}

// zzIndex returns the index that a segment holds, or -1.
func zzIndex(segment string) int {
	index, err := strconv.Atoi(strings.Trim(segment, "[]"))
	if err != nil {
		return -1
	}
	return index
}

// zzJSON encodes what was decoded from JSON, which cannot fail.
func zzJSON(value any) string { return string(new(zzStash).encode(value)) }

// zzDecode returns the value of some JSON, or nil if it is malformed.
func zzDecode(text []byte) (value any) {
	_ = utiljson.Unmarshal(text, &value)
	return value
}

// zzIsBlank reports whether a JSON value is null or a scalar's zero value.
func zzIsBlank(value any) bool {
	return value == nil || value == "" || value == false || value == int64(0)
}

package helpers

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// zzJoinedStep is a step to or from a version that has been removed. Stored objects still name it.
type zzJoinedStep struct {
	// name is the old step, and now the one that replaces it.
	name, now string
	// moves lead, one step after the other, from the paths of the old step to those of the new one.
	moves [][]zzChange
}

// zzAdopt returns a function that turns the entries of old steps into those of the steps that replace them.
func zzAdopt(steps []zzJoinedStep) func(zzKind, *zzStash) {
	return func(kind zzKind, data *zzStash) {
		adopted := map[string]map[string]any{}
		for _, step := range steps {
			if adopted[step.now] == nil {
				adopted[step.now] = map[string]any{}
			}
			source, _, _ := strings.Cut(step.now, ">")
			to := zzAdoption{step, kind.versions[source], kind.changes[step.now], adopted[step.now]}
			for _, key := range slices.Sorted(maps.Keys(data.Lost[step.name])) {
				to.addEntry(key, data.Lost[step.name][key])
			}
			delete(data.Lost, step.name)
		}
		for step, entries := range adopted {
			for key, value := range entries {
				zzPlace{stash: data, step: step}.put(key, value)
			}
		}
	}
}

// zzAdoption fills the entries of a new step from those of an old one.
type zzAdoption struct {
	step    zzJoinedStep
	version zzVersion
	changes []zzChange
	entries map[string]any
}

func (a zzAdoption) moved(path zzPath) zzPath {
	for _, changes := range a.step.moves {
		if change := zzInnermost(changes, path); change != nil {
			path = change.move(path)
		}
	}
	return path
}

func (a zzAdoption) addEntry(key string, text json.RawMessage) {
	if field := strings.TrimRight(key, "?#+"); field != key {
		if key = a.moved(zzParsePath(field)).String() + key[len(field):]; a.entries[key] == nil {
			a.entries[key] = zzDecode(text)
		}
		return
	}
	a.add(zzParsePath(key), zzDecode(text))
}

// add takes a value apart, since its fields may have moved, and the new step may stash more or less of it in one entry.
func (a zzAdoption) add(old zzPath, value any) {
	path := a.moved(old)
	key, inner := path.String(), zzPath(nil)
	change := zzInnermost(a.changes, path)
	if change != nil && change.retyped {
		a.entries[key] = value
		return
	}
	if change != nil && change.to == nil {
		key, inner = path[:len(change.from)].String(), path[len(change.from):]
		path = path[:len(change.from)]
	}
	switch value := value.(type) {
	case map[string]any:
		a.entries[key] = a.set(a.entries[key], path, inner, map[string]any{})
		for name, field := range value {
			a.add(old.field(name), field)
		}
	case []any:
		a.entries[key] = a.set(a.entries[key], path, inner, make([]any, len(value)))
		for i, item := range value {
			a.add(old.child("[#"+zzJSON(i)+"]"), item)
		}
	default:
		a.entries[key] = a.set(a.entries[key], path, inner, value)
	}
}

// set returns the value at path with a leaf at rest below it. A list or object that is there already stays.
func (a zzAdoption) set(value any, path, rest zzPath, leaf any) any {
	if len(rest) == 0 {
		if value != nil {
			return value
		}
		return leaf
	}
	segment := rest[0]
	if items, isList := value.([]any); isList {
		at := zzIndex(strings.Replace(segment, "#", "", 1))
		if list := a.version.list(path); list != nil && !strings.HasPrefix(segment, "[#") {
			at = slices.IndexFunc(items, func(item any) bool { return list.label(item) == segment })
		}
		if at >= 0 && at < len(items) {
			items[at] = a.set(items[at], path.child(segment), rest[1:], leaf)
		}
		return items
	}
	fields, isObject := value.(map[string]any)
	if !isObject {
		fields = map[string]any{}
	}
	fields[zzFieldName(segment)] = a.set(fields[zzFieldName(segment)], path.child(segment), rest[1:], leaf)
	return fields
}

package helpers

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// zzEdit is a difference between an object as it was written and as its Go type encodes it, such as 4h and 4h0m0s.
// It is undone in the converted object, or else the API server would take it for a change.
type zzEdit struct {
	path zzPath
	// Either is nil where the field is absent.
	Written   json.RawMessage `json:"written,omitempty"`
	Canonical json.RawMessage `json:"canonical,omitempty"`
}

// zzWrittenStep names the part of the stash with the edits that have no place in the other versions.
func zzWrittenStep(version string) string { return version + ">*" }

func zzIsWrittenStep(step string) bool { return strings.HasSuffix(step, ">*") }

func zzHasWrittenStep(data *zzStash) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(data.Lost)), zzIsWrittenStep)
}

// edits compares the object with its Go type.
func (r *zzRequest) edits(in zzObject) ([]zzEdit, error) {
	canonical, err := json.Marshal(in)
	if err != nil || zzTokenSum(canonical) == zzTokenSum(r.text) {
		return nil, err
	}
	return zzCompare(nil, nil, r.source(), zzDecodeFields(canonical)), nil
}

// zzTokenSum hashes compact JSON without regard to the order of its fields, so that most objects need no comparison.
func zzTokenSum(text []byte) (sum uint64) {
	const offset, prime = 14695981039346656037, 1099511628211 // Those of FNV-1a.
	token := uint64(offset)
	for _, c := range text {
		if c == ',' || c == '{' || c == '}' {
			sum, token = sum+token, offset
		} else {
			token = (token ^ uint64(c)) * prime
		}
	}
	return sum
}

// zzAbsent stands for a field that is not there.
type zzAbsent struct{}

// zzCompare appends the edits within two values. An object is added before its fields, and removed after them.
func zzCompare(edits []zzEdit, path zzPath, written, canonical any) []zzEdit {
	fields, wasObject := written.(map[string]any)
	canonicalFields, isObject := canonical.(map[string]any)
	items, _ := written.([]any)
	canonicalItems, _ := canonical.([]any)
	switch {
	case wasObject && canonical == zzAbsent{}:
		edits = append(edits, zzEdit{path: path, Written: []byte("{}")})
		return zzCompare(edits, path, fields, map[string]any{})
	case isObject && written == zzAbsent{}:
		edits = zzCompare(edits, path, map[string]any{}, canonicalFields)
		return append(edits, zzEdit{path: path, Canonical: []byte("{}")})
	case wasObject && isObject:
		names := slices.AppendSeq(slices.Collect(maps.Keys(fields)), maps.Keys(canonicalFields))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			edits = zzCompare(edits, path.field(name), zzField(fields, name), zzField(canonicalFields, name))
		}
	case len(items) > 0 && len(items) == len(canonicalItems):
		for i := range items {
			edits = zzCompare(edits, path.index(i), items[i], canonicalItems[i])
		}
	case !reflect.DeepEqual(written, canonical):
		edits = append(edits, zzEdit{path, zzEncodeField(written), zzEncodeField(canonical)})
	}
	return edits
}

func zzField(fields map[string]any, name string) any {
	if value, isThere := fields[name]; isThere {
		return value
	}
	return zzAbsent{}
}

func zzEncodeField(value any) json.RawMessage {
	if value == (zzAbsent{}) {
		return nil
	}
	return json.RawMessage(zzJSON(value))
}

func zzDecodeField(text json.RawMessage) any {
	if text == nil {
		return zzAbsent{}
	}
	return zzDecode(text)
}

// carryEdits undoes the edits in the converted object, and stashes those that have no place in it.
func (r *zzRequest) carryEdits(data *zzStash, edits []zzEdit, target map[string]any) {
	for _, edit := range edits {
		path, retyped := r.kind.follow(edit.path, r.from, r.to)
		moved := edit
		if retyped && edit.Written == nil {
			// What is absent stays absent, whatever its zero value was converted to.
			value, _, _ := r.kind.versions[r.to].lookup(target, path)
			moved.Canonical, retyped = zzEncodeField(value), false
		}
		isUndone := path != nil && !retyped && r.undo(moved, path, target)
		// An object that was null may hold other fields here, and must not be null on the way back.
		if isUndone || string(edit.Written) == "null" && edit.Canonical != nil {
			continue
		}
		_, labelled, _ := r.kind.versions[r.from].lookup(r.source(), edit.path)
		zzPlace{stash: data, step: zzWrittenStep(r.from)}.put(labelled.String(), edit)
	}
}

// restoreEdits undoes the stashed edits that have a place in the converted object.
func (r *zzRequest) restoreEdits(data *zzStash, target map[string]any) {
	for _, version := range slices.Sorted(maps.Keys(r.kind.versions)) {
		entries := data.Lost[zzWrittenStep(version)]
		keys := slices.Sorted(maps.Keys(entries))
		restore := func(key string, removes bool) {
			var edit zzEdit
			if json.Unmarshal(entries[key], &edit) != nil || (edit.Written == nil) != removes {
				return
			}
			labelled, retyped := r.kind.follow(zzParsePath(key), version, r.to)
			path := r.kind.versions[r.to].indexed(target, labelled)
			if path != nil && !retyped && r.undo(edit, path, target) {
				delete(entries, key)
			}
		}
		for _, key := range keys {
			restore(key, false)
		}
		for _, key := range slices.Backward(keys) {
			restore(key, true)
		}
	}
}

// undo puts the written value at a path, unless the value there has been changed since. It reports whether it is there now.
func (r *zzRequest) undo(edit zzEdit, path zzPath, target map[string]any) bool {
	version := r.kind.versions[r.to]
	written, canonical := zzDecodeField(edit.Written), zzDecodeField(edit.Canonical)
	parent, _, _ := version.lookup(target, path[:len(path)-1])
	current, _, isThere := version.lookup(target, path)
	if !isThere {
		current = zzAbsent{}
	}
	if !reflect.DeepEqual(current, canonical) {
		_, isObject := current.(map[string]any)
		return isThere && reflect.DeepEqual(current, written) || isObject && string(edit.Written) == "{}"
	}
	switch parent := parent.(type) {
	case map[string]any:
		if edit.Written != nil {
			parent[path.name()] = written
			return true
		}
		delete(parent, path.name())
		// An object that only a move has made goes with its last field.
		if origin, _ := r.kind.follow(path[:len(path)-1], r.to, r.from); origin == nil && len(path) > 1 {
			r.undo(zzEdit{Canonical: []byte("{}")}, path[:len(path)-1], target)
		}
		return true
	case []any:
		if isThere && edit.Written != nil {
			parent[zzIndex(path[len(path)-1])] = written
			return true
		}
	}
	return false
}

package helpers

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// During an apply, the API server converts copies of the object from which it has taken the manager's fields.
// Such a partial object either has lost its metadata, or lacks fields that its managedFields still name.

// zzAppliedFields is what one manager has applied, in the format of FieldsV1.
type zzAppliedFields struct {
	version string
	fields  map[string]any
}

func (r *zzRequest) appliedFields() []zzAppliedFields {
	if r.applied != nil {
		return r.applied
	}
	r.applied = []zzAppliedFields{}
	for _, entry := range r.meta.ManagedFields {
		_, version, _ := strings.Cut(entry.APIVersion, "/")
		if _, isKnown := r.kind.versions[version]; isKnown && entry.Operation == metav1.ManagedFieldsOperationApply {
			fields, _ := zzDecode([]byte(zzJSON(entry.FieldsV1))).(map[string]any)
			delete(fields, "f:metadata")
			r.applied = append(r.applied, zzAppliedFields{version, fields})
		}
	}
	return r.applied
}

func (r *zzRequest) lacksMetadata() bool { return r.meta.Name == "" && r.meta.GenerateName == "" }

// isBare reports whether the object lacks the metadata that the API server gives every whole one.
func (r *zzRequest) isBare() bool { return len(r.meta.ManagedFields) == 0 && r.meta.UID == "" }

// keepEmptied decodes as empty the objects that an apply has made null by removing their last field in this version.
// As nil, they would take with them the fields that they have in other versions.
func (r *zzRequest) keepEmptied(data *zzStash, in zzObject) error {
	if len(data.Lost) == 0 || !bytes.Contains(r.text, []byte(":null")) || !r.lacksApplied(r.from, r.source()) {
		return nil
	}
	version, fields := r.kind.versions[r.from], zzDecodeFields(r.text)
	for step, entries := range data.Lost {
		source, _, _ := strings.Cut(step, ">")
		for key := range entries {
			stashed := zzParsePath(key)
			for end := 1; end < len(stashed) && !zzIsWrittenStep(step); end++ {
				labelled, retyped := r.kind.follow(stashed[:end], source, r.from)
				path := version.indexed(fields, labelled)
				if value, _, isThere := version.lookup(fields, path); isThere && value == nil && !retyped && version.list(path) == nil {
					parent, _, _ := version.lookup(fields, path[:len(path)-1])
					if parent, isObject := parent.(map[string]any); isObject {
						parent[path.name()] = map[string]any{}
					}
				}
			}
		}
	}
	// A null that stands for a list stays: that fails to decode, and the rest is decoded all the same.
	var mismatch *json.UnmarshalTypeError
	if err := json.Unmarshal([]byte(zzJSON(fields)), in); !errors.As(err, &mismatch) {
		return err
	}
	return nil
}

// isApplied reports whether some manager has applied the field at a labelled path of the converted object.
func (r *zzRequest) isApplied(labelled zzPath) bool {
	return slices.ContainsFunc(r.appliedFields(), func(applied zzAppliedFields) bool {
		path, _ := r.kind.follow(labelled, r.to, applied.version)
		fields := applied.fields
		for _, segment := range path {
			fields = zzAppliedChild(fields, segment)
		}
		return path != nil && fields != nil
	})
}

// zzAppliedChild returns what is applied of a field or an item, or nil.
func zzAppliedChild(fields map[string]any, segment string) map[string]any {
	if child, isField := fields["f:"+zzFieldName(segment)].(map[string]any); isField {
		return child
	}
	// The keys may have other names in the manager's version, so only their values are compared.
	wanted, _ := zzDecode([]byte(segment)).([]any)
	for name, child := range fields {
		if keys := zzAppliedKeys(name); keys != nil && slices.Equal(zzSortedJSON(wanted), zzSortedJSON(slices.Collect(maps.Values(keys)))) {
			item, _ := child.(map[string]any)
			return item
		}
	}
	return nil
}

// zzAppliedKeys returns the keys that a name such as k:{"port":80} holds, or nil.
func zzAppliedKeys(name string) (keys map[string]any) {
	if text, isItem := strings.CutPrefix(name, "k:"); isItem {
		keys, _ = zzDecode([]byte(text)).(map[string]any)
	}
	return keys
}

func zzSortedJSON(values []any) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = zzJSON(value)
	}
	slices.Sort(texts)
	return texts
}

// lacksApplied reports whether an object lacks a field that was applied in its version.
func (r *zzRequest) lacksApplied(version string, object map[string]any) bool {
	return slices.ContainsFunc(r.appliedFields(), func(applied zzAppliedFields) bool {
		return applied.version == version && zzLacks(object, applied.fields)
	})
}

// zzLacks reports whether a value lacks some of the fields. Zero counts as lacking, since Go types cannot tell.
func zzLacks(value, fields any) bool {
	object, _ := value.(map[string]any)
	items, _ := value.([]any)
	children, _ := fields.(map[string]any)
	for name, child := range children {
		var inner any
		if field, isField := strings.CutPrefix(name, "f:"); isField {
			inner = object[field]
		} else if keys := zzAppliedKeys(name); keys != nil {
			list := &zzList{keys: slices.Collect(maps.Keys(keys))}
			label := list.label(keys)
			if at := slices.IndexFunc(items, func(item any) bool { return list.label(item) == label }); at >= 0 {
				inner = items[at]
			}
		} else {
			continue
		}
		if zzIsBlank(inner) || zzLacks(inner, child) {
			return true
		}
	}
	return false
}

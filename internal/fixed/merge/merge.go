// Package merge lays a partial value over a whole one, with Kubernetes' strategic merge patch.
//
// strategicpatch learns how to merge a list from struct tags, which only Kubernetes' own types have, and it knows an
// item by one key. So each item of a list in Lists is wrapped for the merge, as {"key": "its keys", "value": item}.
package merge

import (
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// Lists has the lists that are merged item by item although they have no patchStrategy tag. A list is named by the
// struct that holds it and by the path from there, such as example.com/api/v1.Job.steps. In a path, * stands for each
// item of a list or a map.
type Lists map[string]Keys

// Keys has the properties that identify an item, each with its default or nil. A set has none.
type Keys map[string]any

// The fields of a wrapped item. No object has a field with the first name.
const (
	keyField   = "\x00key"
	valueField = "value"
)

// Into merges a partial value into out, which stays as it was if that fails. name stands for out itself in lists.
func Into[T any](out *T, partial any, lists Lists, name string) error {
	root := place{lists: lists}.child(reflect.TypeFor[T](), name)
	var original, patch any
	if err := recode(out, &original); err != nil {
		return err
	}
	if err := recode(partial, &patch); err != nil || patch == nil {
		return err
	}
	// The values are wrapped too, as strategicpatch takes only objects.
	merged, err := strategicpatch.StrategicMergeMapPatchUsingLookupPatchMeta(
		map[string]any{valueField: root.wrap(original)}, map[string]any{valueField: root.wrap(patch)}, place{wrapped: &root})
	if err != nil {
		return fmt.Errorf("merging into %T: %w", *out, err)
	}
	var result T
	if err := recode(unwrap(merged[valueField]), &result); err != nil {
		return fmt.Errorf("merging into %T: %w", *out, err)
	}
	*out = result
	return nil
}

func recode(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// place is a value inside the whole. It implements strategicpatch.LookupPatchMeta.
type place struct {
	lists Lists
	// typ is nil inside raw JSON, where objects are merged and lists are replaced.
	typ  reflect.Type
	name string
	// wrapped is set for a wrapper, and is the place of its value.
	wrapped *place
}

func (p place) child(typ reflect.Type, name string) place {
	for typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	if typ.Kind() == reflect.Struct {
		name = typ.PkgPath() + "." + typ.Name()
	}
	return place{lists: p.lists, typ: typ, name: name}
}

// element returns the place of the items of a list or a map.
func (p place) element() place {
	if p.typ == nil || p.typ.Kind() != reflect.Slice && p.typ.Kind() != reflect.Map {
		return place{}
	}
	return p.child(p.typ.Elem(), p.name+".*")
}

// field returns the place of an object's field, and its struct tag.
func (p place) field(name string) (place, reflect.StructTag) {
	switch {
	case p.wrapped != nil:
		return *p.wrapped, ""
	case p.typ == nil || p.typ.Kind() != reflect.Struct:
		return p.element(), ""
	}
	var found place
	var tag reflect.StructTag
	for i := range p.typ.NumField() {
		field := p.typ.Field(i)
		switch jsonName, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
		case jsonName == "" && field.Anonymous && found.typ == nil:
			embedded := p.child(field.Type, "")
			embedded.name = p.name
			found, tag = embedded.field(name)
		case jsonName == name:
			return p.child(field.Type, p.name+"."+name), field.Tag
		}
	}
	return found, tag
}

func (p place) Name() string { return p.name }

func (p place) LookupPatchMetadataForStruct(
	name string,
) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	field, tag := p.field(name)
	return field, patchMeta(tag.Get("patchStrategy"), tag.Get("patchMergeKey")), nil
}

func (p place) LookupPatchMetadataForSlice(
	name string,
) (strategicpatch.LookupPatchMeta, strategicpatch.PatchMeta, error) {
	list, tag := p.field(name)
	item := list.element()
	if _, isWrapped := list.lists[list.name]; isWrapped {
		return place{wrapped: &item}, patchMeta("merge", keyField), nil
	}
	return item, patchMeta(tag.Get("patchStrategy"), tag.Get("patchMergeKey")), nil
}

func patchMeta(strategies, key string) (meta strategicpatch.PatchMeta) {
	meta.SetPatchStrategies(strings.Split(strategies, ","))
	meta.SetPatchMergeKey(key)
	return meta
}

// wrap wraps the items of the lists in Lists, in place.
func (p place) wrap(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name := range value {
			field, _ := p.field(name)
			value[name] = field.wrap(value[name])
		}
	case []any:
		keys, isWrapped := p.lists[p.name]
		for i, item := range value {
			if isWrapped {
				key := keys.of(item)
				value[i] = map[string]any{keyField: key, valueField: p.element().wrap(item)}
			} else {
				value[i] = p.element().wrap(item)
			}
		}
	}
	return value
}

// of returns a text that identifies an item.
func (k Keys) of(item any) string {
	if fields, isObject := item.(map[string]any); isObject && len(k) > 0 {
		keys := map[string]any{}
		for name, fallback := range k {
			if keys[name] = fields[name]; keys[name] == nil {
				keys[name] = fallback
			}
		}
		item = keys
	}
	text, _ := json.Marshal(item) // It was decoded from JSON.
	return string(text)
}

func unwrap(value any) any {
	switch value := value.(type) {
	case map[string]any:
		if _, isWrapper := value[keyField]; isWrapper {
			return unwrap(value[valueField])
		}
		for name := range value {
			value[name] = unwrap(value[name])
		}
	case []any:
		for i := range value {
			value[i] = unwrap(value[i])
		}
	}
	return value
}

// Package jsonval reads, prints and compares decoded JSON: nil, bool, int64, float64, string, []any and
// map[string]any. It is for values such as defaults and custom resources. Schemas have package openapi.
package jsonval

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Object is a JSON object.
type Object = map[string]any

// Get returns the value at a path of keys, or T's zero value if it is absent or of another type.
func Get[T any](value any, path ...string) T {
	for _, key := range path {
		object, _ := value.(Object)
		value = object[key]
	}
	typed, _ := value.(T)
	return typed
}

// Keys returns an object's keys, sorted.
func Keys(object Object) []string { return slices.Sorted(maps.Keys(object)) }

// Strings returns the strings in a JSON array.
func Strings(value any) []string {
	var texts []string
	for _, item := range Get[[]any](value) {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// List makes a JSON array.
func List[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// Number returns a JSON number as a float64.
func Number(value any) (float64, bool) {
	switch number := value.(type) {
	case int64:
		return float64(number), true
	case float64:
		return number, true
	}
	return 0, false
}

// Equal compares JSON values; 1 equals 1.0.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case Object:
		b, ok := b.(Object)
		return ok && maps.EqualFunc(a, b, Equal)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	case int64:
		if b, ok := b.(float64); ok {
			return float64(a) == b
		}
	case float64:
		b, ok := Number(b)
		return ok && a == b
	}
	return a == b
}

// Text returns a value as compact JSON with sorted keys.
func Text(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		// The readers refuse NaN and infinity, the only values of these types that fail.
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// Pointer appends a key to a JSON pointer.
func Pointer(parent, key string) string {
	return parent + "/" + pointerEscapes.Replace(key)
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

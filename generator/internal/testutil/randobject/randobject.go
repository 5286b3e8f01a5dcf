// Package randobject makes seeded random custom resources for tests. They mostly satisfy their schema and
// favour edge values. CEL rules are not looked at, so a test keeps the objects that package validate accepts.
package randobject

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/values"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// optionalValues bounds what one object gets beyond the values that it must have.
const optionalValues = 300

// New returns an object for the schema of a CRD version. It has metadata.name; the caller sets apiVersion and kind.
func New(schema jsonval.Object, rng *rand.Rand) jsonval.Object {
	m := &maker{rng: rng, left: optionalValues}
	object := m.object(schema, true)
	delete(object, "apiVersion")
	delete(object, "kind")
	var name any
	if limits := jsonval.Get[jsonval.Object](schema, "properties", "metadata", "properties", "name"); limits["pattern"] != nil || limits["enum"] != nil {
		name = m.value(limits)
	} else {
		name = values.Fit(limits, fmt.Sprintf("o%d", rng.Uint32()))
	}
	object["metadata"] = jsonval.Object{"name": name}
	return object
}

type maker struct {
	rng  *rand.Rand
	left int
}

func (m *maker) oneIn(n int) bool { return m.rng.IntN(n) == 0 }

func pick[T any](m *maker, options []T) T { return options[m.rng.IntN(len(options))] }

func (m *maker) value(schema jsonval.Object) any {
	m.left--
	if schema["nullable"] == true && m.oneIn(5) {
		return nil
	}
	if enum := jsonval.Get[[]any](schema["enum"]); len(enum) > 0 {
		return runtime.DeepCopyJSONValue(pick(m, enum))
	}
	switch schema["type"] {
	case "object":
		return m.object(schema, false)
	case "array":
		return m.list(schema)
	}
	if schema["type"] == nil && schema["properties"] != nil {
		return m.object(schema, false)
	}
	return m.scalar(m.withBranches(schema))
}

// withBranches lays every allOf, and one branch of anyOf and of oneOf, over the schema of a scalar.
func (m *maker) withBranches(schema jsonval.Object) jsonval.Object {
	merged := jsonval.Object{}
	maps.Copy(merged, schema)
	branches := slices.Clone(jsonval.Get[[]any](schema["allOf"]))
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if options := jsonval.Get[[]any](schema[keyword]); len(options) > 0 {
			branches = append(branches, pick(m, options))
		}
	}
	for _, branch := range branches {
		maps.Copy(merged, m.withBranches(jsonval.Get[jsonval.Object](branch)))
	}
	return merged
}

func (m *maker) object(schema jsonval.Object, root bool) jsonval.Object {
	object := jsonval.Object{}
	properties := jsonval.Get[jsonval.Object](schema["properties"])
	required, barred := m.members(schema)
	// Objects that are empty, sparse and full all matter.
	density := pick(m, []float64{0, 0.3, 0.5, 0.5, 0.8, 1})
	if root {
		density = 0.9
	}
	names := jsonval.Keys(properties)
	m.rng.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	for _, name := range names {
		wanted := (m.left > 0 || root) && m.rng.Float64() < density || len(object) < values.Limit(schema, "minProperties", 0)
		if slices.Contains(required, name) || wanted && !slices.Contains(barred, name) && len(object) < values.Limit(schema, "maxProperties", len(names)) {
			object[name] = m.value(jsonval.Get[jsonval.Object](properties[name]))
		}
	}
	m.addEntries(object, schema, required)
	if schema[openapi.EmbeddedResource] == true {
		for name, value := range (jsonval.Object{"apiVersion": "v1", "kind": "ConfigMap"}) {
			if jsonval.Get[[]any](properties, name, "enum") == nil || object[name] == nil {
				object[name] = value
			}
		}
		object["metadata"] = jsonval.Object{"name": "embedded", "labels": jsonval.Object{"a": ""}}
	}
	return object
}

// members returns the properties that an object must have, and those of the oneOf branches that were not chosen.
func (m *maker) members(schema jsonval.Object) (required, barred []string) {
	required = jsonval.Strings(schema["required"])
	for _, branch := range jsonval.Get[[]any](schema["allOf"]) {
		more, less := m.members(jsonval.Get[jsonval.Object](branch))
		required, barred = append(required, more...), append(barred, less...)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if options := jsonval.Get[[]any](schema[keyword]); len(options) > 0 {
			required = append(required, jsonval.Strings(jsonval.Get[any](pick(m, options), "required"))...)
		}
	}
	for _, branch := range jsonval.Get[[]any](schema["oneOf"]) {
		barred = append(barred, jsonval.Strings(jsonval.Get[any](branch, "required"))...)
	}
	return required, barred
}

// addEntries fills a map, or adds unknown fields where they are preserved.
func (m *maker) addEntries(object, schema jsonval.Object, required []string) {
	element, isMap := schema["additionalProperties"].(jsonval.Object)
	if !isMap && schema["additionalProperties"] != true && schema[openapi.PreserveUnknown] != true {
		return
	}
	keys := slices.Clone(required)
	for i := range m.size(schema, "minProperties", "maxProperties") {
		keys = append(keys, pick(m, edgeKeys))
		if slices.Contains(keys[:len(keys)-1], keys[len(keys)-1]) {
			keys[len(keys)-1] = fmt.Sprint("key", i)
		}
	}
	for _, key := range keys {
		switch {
		case jsonval.Get[any](schema, "properties", key) != nil:
		case isMap:
			object[key] = m.value(element)
		default:
			object[key] = m.free(0)
		}
	}
}

func (m *maker) size(schema jsonval.Object, least, most string) int {
	size := 0
	if m.left > 0 {
		size = pick(m, []int{0, 1, 1, 2, 3})
	}
	return min(max(size, values.Limit(schema, least, 0)), values.Limit(schema, most, optionalValues))
}

func (m *maker) list(schema jsonval.Object) []any {
	list, seen := []any{}, map[string]bool{}
	size := m.size(schema, "minItems", "maxItems")
	for tries := 0; len(list) < size && tries < 5*size; tries++ {
		item := m.value(jsonval.Get[jsonval.Object](schema["items"]))
		identity := jsonval.Text(item)
		switch schema[openapi.ListType] {
		case "map":
			identity = ""
			for _, key := range jsonval.Strings(schema[openapi.ListMapKeys]) {
				value := jsonval.Get[any](item, key)
				if value == nil {
					value = jsonval.Get[any](schema, "items", "properties", key, "default")
				}
				identity += jsonval.Text(value) + ","
			}
		case "set":
		default:
			clear(seen)
		}
		if !seen[identity] {
			seen[identity], list = true, append(list, item)
		}
	}
	return list
}

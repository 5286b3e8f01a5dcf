package specs

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"slices"
)

// Changed returns a spec from Random with one random edit to a schema. The result need not be valid.
func Changed(spec []byte, seed uint64) []byte {
	m := &maker{Rand: rand.New(rand.NewPCG(seed, 1))}
	var root object
	if err := json.Unmarshal(spec, &root); err != nil {
		panic(err)
	}
	var schemas []object
	for _, section := range []string{"kinds", "types"} {
		schemas = appendSchemas(schemas, root[section])
	}
	m.edit(pick(m, schemas...))
	changed, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err)
	}
	return changed
}

// appendSchemas appends the schemas in a mapping of names to schemas, and all within them.
func appendSchemas(schemas []object, byName any) []object {
	named, _ := byName.(object)
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if text, isBare := named[name].(string); isBare {
			named[name] = object{"type": text}
		}
		schema, isSchema := named[name].(object)
		if !isSchema {
			continue
		}
		schemas = appendSchemas(append(schemas, schema), schema["properties"])
		for _, key := range []string{"spec", "status", "items", "additionalProperties"} {
			if inner, isSchema := schema[key].(object); isSchema {
				schemas = appendSchemas(schemas, object{key: inner})
			}
		}
	}
	return schemas
}

func (m *maker) edit(schema object) {
	keys := slices.Sorted(maps.Keys(schema))
	properties, _ := schema["properties"].(object)
	enum, _ := schema["enum"].([]any)
	switch choice := m.IntN(10); {
	case choice < 2 && len(keys) > 0:
		delete(schema, pick(m, keys...))
	case choice < 4 && len(keys) > 0:
		key := pick(m, keys...)
		switch value := schema[key].(type) {
		case float64:
			schema[key] = value + pick(m, -1.0, 1, 100)
		case bool:
			schema[key] = !value
		case []any:
			slices.Reverse(value)
		default:
			schema["description"] = "Changed."
		}
	case choice < 6 && properties != nil:
		properties["added"] = pick(m, object{"type": "string"}, object{"type": "int32", "default": 1},
			object{"type": "bool", "required": true})
	case choice < 7 && len(properties) > 0:
		delete(properties, pick(m, slices.Sorted(maps.Keys(properties))...))
	case choice < 8 && len(enum) > 0:
		schema["enum"] = pick(m, enum[1:], append(enum, "Added"))
	default:
		maps.Copy(schema, pick(m,
			object{"nullable": true}, object{"required": true}, object{"required": false}, object{"immutable": true},
			object{"maxLength": 3}, object{"maxItems": 1}, object{"minimum": 1}, object{"preserveUnknownFields": true},
			object{"type": "string"}, object{"type": "int64"}, object{"mapType": "atomic"}, object{"listType": "set"},
			object{"go": object{"pointer": true}}, object{"go": object{"name": "Renamed"}},
			object{"go": object{"omitEmpty": true}},
		))
	}
}

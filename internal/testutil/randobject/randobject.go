// Package randobject takes a schema and a seeded source of randomness, and gives random custom resources for tests.
// They favour edge values and mostly satisfy the schema. CEL rules are ignored, so a test must validate each object.
package randobject

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/values"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// maxOptionalValues bounds how many values an object gets besides the required ones.
const maxOptionalValues = 300

// New returns an object for the schema of a CRD version. It has metadata.name; the caller sets apiVersion and kind.
func New(schema *openapi.Schema, rng *rand.Rand) jsonval.Object {
	g := &generator{rng: rng, budget: maxOptionalValues}
	object := g.object(schema, true)
	delete(object, "apiVersion")
	delete(object, "kind")
	object["metadata"] = jsonval.Object{"name": g.name(orEmpty(schema.Property("metadata", "name")))}
	return object
}

// Mutate returns a copy of an object in which one value, at any depth below the named property, is new or gone.
func Mutate(object jsonval.Object, schema *openapi.Schema, name string, rng *rand.Rand) jsonval.Object {
	g := &generator{rng: rng, budget: maxOptionalValues / 10}
	object = runtime.DeepCopyJSON(object)
	object[name] = g.mutate(object[name], schema.Property(name))
	return object
}

func (g *generator) mutate(value any, schema *openapi.Schema) any {
	list, object := jsonval.Get[[]any](value), jsonval.Get[jsonval.Object](value)
	switch {
	case g.oneIn(10):
	case len(list) > 0:
		i := g.rng.IntN(len(list))
		list[i] = g.mutate(list[i], orEmpty(schema.Items))
		return list
	case len(object) > 0:
		if name := pick(g, jsonval.Keys(object)); g.oneIn(8) {
			delete(object, name)
		} else {
			object[name] = g.mutate(object[name], orEmpty(cmp.Or(schema.Property(name), schema.AdditionalProperties)))
		}
		return object
	}
	return g.value(schema)
}

func orEmpty(schema *openapi.Schema) *openapi.Schema { return cmp.Or(schema, &openapi.Schema{}) }

type generator struct {
	rng *rand.Rand
	// budget counts down with each value. Once it is used up, only required values are added.
	budget int
}

func (g *generator) oneIn(n int) bool { return g.rng.IntN(n) == 0 }

func pick[T any](g *generator, options []T) T { return options[g.rng.IntN(len(options))] }

func (g *generator) name(schema *openapi.Schema) any {
	if schema.Pattern != "" || schema.Enum != nil {
		return g.value(schema)
	}
	return values.Fit(schema, fmt.Sprintf("o%d", g.rng.Uint32()))
}

func (g *generator) value(schema *openapi.Schema) any {
	g.budget--
	switch {
	case schema.Nullable && g.oneIn(5):
		return nil
	case len(schema.Enum) > 0:
		return runtime.DeepCopyJSONValue(pick(g, schema.Enum))
	case schema.Type == "object", schema.Type == "" && schema.Properties != nil:
		return g.object(schema, false)
	case schema.Type == "array":
		return g.list(schema)
	}
	return g.scalar(g.withBranches(schema))
}

// pickBranches returns the schemas to satisfy besides schema: all of allOf, and one each of anyOf and oneOf.
func (g *generator) pickBranches(schema *openapi.Schema) []*openapi.Schema {
	branches := slices.Clone(schema.AllOf)
	for _, options := range [][]*openapi.Schema{schema.AnyOf, schema.OneOf} {
		if len(options) > 0 {
			branches = append(branches, pick(g, options))
		}
	}
	return branches
}

// withBranches merges the picked branches into the schema of a scalar.
func (g *generator) withBranches(schema *openapi.Schema) *openapi.Schema {
	for _, branch := range g.pickBranches(schema) {
		schema = values.Overlay(schema, g.withBranches(branch))
	}
	return schema
}

func (g *generator) object(schema *openapi.Schema, isRoot bool) jsonval.Object {
	object := jsonval.Object{}
	required, excluded := g.presence(schema)
	// Objects that are empty, sparse and full all matter.
	density := pick(g, []float64{0, 0.3, 0.5, 0.5, 0.8, 1})
	if isRoot {
		density = 0.9
	}
	names := schema.PropertyNames()
	g.rng.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	minSize, maxSize := values.Limit(schema.MinProperties, 0), values.Limit(schema.MaxProperties, len(names))
	for _, name := range names {
		wanted := (g.budget > 0 || isRoot) && g.rng.Float64() < density || len(object) < minSize
		allowed := !slices.Contains(excluded, name) && len(object) < maxSize
		if slices.Contains(required, name) || wanted && allowed {
			object[name] = g.value(schema.Properties[name])
		}
	}
	g.addEntries(object, schema, required)
	if schema.EmbeddedResource {
		for name, value := range (jsonval.Object{"apiVersion": "v1", "kind": "ConfigMap"}) {
			if orEmpty(schema.Property(name)).Enum == nil || object[name] == nil {
				object[name] = value
			}
		}
		object["metadata"] = jsonval.Object{"name": "embedded", "labels": jsonval.Object{"a": ""}}
	}
	return object
}

// presence returns the properties that an object must have, and those that it must leave out unless they are
// required: the ones that any branch of a oneOf requires.
func (g *generator) presence(schema *openapi.Schema) (required, excluded []string) {
	required = slices.Clone(schema.Required)
	for _, branch := range g.pickBranches(schema) {
		alsoRequired, alsoExcluded := g.presence(branch)
		required, excluded = append(required, alsoRequired...), append(excluded, alsoExcluded...)
	}
	for _, branch := range schema.OneOf {
		excluded = append(excluded, branch.Required...)
	}
	return required, excluded
}

// addEntries fills a map, or adds unknown fields where they are preserved.
func (g *generator) addEntries(object jsonval.Object, schema *openapi.Schema, required []string) {
	if !values.AllowsAnyKey(schema) {
		return
	}
	keys := slices.Clone(required)
	for i := range g.size(schema.MinProperties, schema.MaxProperties) {
		key := pick(g, edgeKeys)
		if slices.Contains(keys, key) {
			key = fmt.Sprint("key", i)
		}
		keys = append(keys, key)
	}
	for _, key := range keys {
		switch {
		case schema.Property(key) != nil:
		case schema.AdditionalProperties != nil:
			object[key] = g.value(schema.AdditionalProperties)
		default:
			object[key] = g.anyJSON(0)
		}
	}
}

func (g *generator) size(minSize, maxSize *int64) int {
	size := 0
	if g.budget > 0 {
		size = pick(g, []int{0, 1, 1, 2, 3})
	}
	return min(max(size, values.Limit(minSize, 0)), values.Limit(maxSize, maxOptionalValues))
}

func (g *generator) list(schema *openapi.Schema) []any {
	list, seen := []any{}, map[string]bool{}
	size := g.size(schema.MinItems, schema.MaxItems)
	for tries := 0; len(list) < size && tries < 5*size; tries++ {
		item := g.value(orEmpty(schema.Items))
		if key := uniqueKey(schema, item); key == "" || !seen[key] {
			seen[key], list = true, append(list, item)
		}
	}
	return list
}

// uniqueKey returns what no two items of a list may share, or "" if items may repeat.
func uniqueKey(list *openapi.Schema, item any) string {
	switch list.ListType {
	case "set":
		return jsonval.Text(item)
	case "map":
		var key []any
		for _, name := range list.ListMapKeys {
			value := jsonval.Get[any](item, name)
			if value == nil {
				value = orEmpty(list.Items.Property(name)).Default
			}
			key = append(key, value)
		}
		return jsonval.Text(key)
	}
	return ""
}

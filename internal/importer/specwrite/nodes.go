package specwrite

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Fields lists the fields of a kind or a schema. An embedded struct has no key.
func Fields(schema *yamldoc.Node) []yamldoc.Pair {
	var fields []yamldoc.Pair
	for _, embedded := range schema.Get("embeds").Elements() {
		fields = append(fields, yamldoc.Pair{Value: embedded})
	}
	for _, name := range []string{"spec", "status"} {
		if pair, ok := schema.Find(name); ok {
			fields = append(fields, pair)
		}
	}
	return append(fields, schema.Get("properties").Entries()...)
}

// Walk visits a kind or a schema, and then the schemas of its fields and its element. It skips bare types.
func Walk(schema *yamldoc.Node, visit func(*yamldoc.Node)) {
	if schema == nil || schema.Kind != yamldoc.Mapping {
		return
	}
	visit(schema)
	for _, child := range subschemas(schema) {
		Walk(child, visit)
	}
}

func subschemas(schema *yamldoc.Node) []*yamldoc.Node {
	var children []*yamldoc.Node
	for _, pair := range schema.Entries() {
		switch pair.Key {
		case "spec", "status", "items", "additionalProperties":
			children = append(children, pair.Value)
		case "embeds":
			children = append(children, pair.Value.Elements()...)
		case "properties":
			for _, property := range pair.Value.Entries() {
				children = append(children, property.Value)
			}
		}
	}
	return children
}

// LiftSpecAndStatus moves the properties spec and status of a kind to the keys that a kind has for them.
func LiftSpecAndStatus(kind *yamldoc.Node) {
	for _, name := range []string{"spec", "status"} {
		if field := kind.Get("properties", name); field != nil {
			kind.Set(name, field)
			kind.Get("properties").Delete(name)
		}
	}
	DropEmpty(kind, "properties")
}

// DropEmpty removes those of the keys that hold an empty mapping or list.
func DropEmpty(node *yamldoc.Node, keys ...string) {
	for _, key := range keys {
		value := node.Get(key)
		if value != nil && value.Kind != yamldoc.Scalar && len(value.Pairs)+len(value.Items) == 0 {
			node.Delete(key)
		}
	}
}

// SetAll sets keys on a node, in alphabetical order.
func SetAll(node *yamldoc.Node, keys jsonval.Object) {
	for _, key := range jsonval.Keys(keys) {
		node.Set(key, yamldoc.FromJSON(keys[key]))
	}
}

// SortKeys puts the keys of a mapping in the order of a list of names, and returns the mapping.
func SortKeys(node *yamldoc.Node, names []string) *yamldoc.Node {
	slices.SortStableFunc(node.Pairs, func(a, b yamldoc.Pair) int {
		return cmp.Compare(slices.Index(names, a.Key), slices.Index(names, b.Key))
	})
	return node
}

// Merged returns a new object with the entries of all. The last value of a key wins.
func Merged(objects ...jsonval.Object) jsonval.Object {
	all := jsonval.Object{}
	for _, object := range objects {
		maps.Copy(all, object)
	}
	return all
}

package specwrite

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// keyRank orders the keys of kinds and schemas: what a thing is, its limits, then what it holds.
var keyRank = func() map[string]int {
	first := []string{"type", "required", "description"}
	last := []string{
		"embeds", "items", "additionalProperties", "spec", "status", "properties", "validations", "allOf", "anyOf", "oneOf",
		"not",
	}
	order := first
	for _, key := range slices.Concat(spec.Kind.Keys, spec.Schema.Keys) {
		if !slices.Contains(order, key.Name) && !slices.Contains(last, key.Name) {
			order = append(order, key.Name)
		}
	}
	rank := map[string]int{}
	for i, name := range append(order, last...) {
		rank[name] = i
	}
	return rank
}()

// AsPrinted returns a copy of a document in the form that Marshal prints: with ordered keys and bare types.
func AsPrinted(document *yamldoc.Node) *yamldoc.Node { return tidyDocument(document).Clone() }

func tidyDocument(document *yamldoc.Node) *yamldoc.Node {
	tidy := mapValues(document, func(pair yamldoc.Pair) *yamldoc.Node {
		if isDeclarations(pair.Key) {
			return mapValues(pair.Value, func(declared yamldoc.Pair) *yamldoc.Node {
				return tidySchema(declared.Value, pair.Key == "types")
			})
		}
		return pair.Value
	})
	rank := func(pair yamldoc.Pair) int {
		return slices.IndexFunc(spec.Document.Keys, func(key spec.Key) bool { return key.Name == pair.Key })
	}
	slices.SortStableFunc(tidy.Pairs, func(a, b yamldoc.Pair) int { return cmp.Compare(rank(a), rank(b)) })
	return tidy
}

func tidySchema(schema *yamldoc.Node, mayBeBare bool) *yamldoc.Node {
	if schema.Kind != yamldoc.Mapping {
		return schema
	}
	if typ := schema.Get("type"); mayBeBare && len(schema.Pairs) == 1 && !typ.IsNull() {
		return typ
	}
	tidy := mapValues(schema, func(pair yamldoc.Pair) *yamldoc.Node {
		switch pair.Key {
		case "spec", "status", "items", "additionalProperties":
			return tidySchema(pair.Value, true)
		case "embeds":
			list := *pair.Value
			list.Items = nil
			for _, item := range pair.Value.Items {
				list.Items = append(list.Items, tidySchema(item, true))
			}
			return &list
		case "properties":
			return mapValues(pair.Value, func(property yamldoc.Pair) *yamldoc.Node { return tidySchema(property.Value, true) })
		}
		return pair.Value
	})
	slices.SortStableFunc(tidy.Pairs, func(a, b yamldoc.Pair) int {
		return cmp.Compare(keyRank[spec.ShortKey(a.Key)], keyRank[spec.ShortKey(b.Key)])
	})
	return tidy
}

// mapValues returns a copy of a node, with each value of a mapping replaced.
func mapValues(node *yamldoc.Node, replace func(yamldoc.Pair) *yamldoc.Node) *yamldoc.Node {
	mapped := *node
	mapped.Pairs = slices.Clone(node.Pairs)
	for i, pair := range mapped.Pairs {
		mapped.Pairs[i].Value = replace(pair)
	}
	return &mapped
}

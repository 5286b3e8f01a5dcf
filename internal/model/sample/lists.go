package sample

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi/values"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// list builds a list with as many items as minItems asks for, and at least one if it can: an empty list shows nothing.
func (n *node) list(v variant) *result {
	minSize := values.Limit(n.schema.MinItems, 0)
	if items := jsonval.Get[[]any](n.schema.Default); len(items) > 0 && !n.element().isObject() {
		return n.repair(items)
	}
	built := n.element().value(v)
	if built.ok() {
		count := min(max(minSize, 1), values.Limit(n.schema.MaxItems, maxCollectionSize))
		items := n.items.distinct(built.value, n.keys(), count)
		if len(items) < count {
			return n.fail(n.validate(items))
		}
		built = n.repair(items)
	}
	if !built.ok() && v == minimal && n.accepts([]any{}) {
		if built.failedAt != n {
			built.report("the samples leave its list empty")
		}
		return &result{value: []any{}}
	}
	return built
}

// keys returns the properties that tell a list's items apart, and nil if items may repeat.
func (n *node) keys() []string {
	switch n.schema.ListType {
	case "map":
		return n.schema.ListMapKeys
	case "set":
		return append([]string{}, n.element().schema.PropertyNames()...)
	}
	return nil
}

// distinct returns up to count valid values that start with first, and differ in keys unless that is nil.
func (n *node) distinct(first any, keys []string, count int) []any {
	if count == 0 || count*len(jsonval.Text(first)) > maxCollectionSize {
		return []any{}
	}
	if keys == nil || count == 1 {
		return slices.Repeat([]any{first}, count)
	}
	items := []any{first}
	object, isObject := first.(jsonval.Object)
	if !isObject {
		for value := range n.scalars(n.hints, count) {
			if !jsonval.Equal(value, first) {
				items = append(items, value)
			}
			if len(items) == count {
				break
			}
		}
		return items
	}
	for _, key := range keys {
		property := n.property(key)
		if !property.value(minimal).ok() {
			continue
		}
		current, present := object[key]
		if !present {
			current = property.value(minimal).value
		}
		earlier := items
		for _, value := range property.distinct(current, []string{}, count)[1:] {
			for _, item := range earlier {
				varied := with(jsonval.Get[jsonval.Object](item), key, value)
				if len(items) < count && n.accepts(varied) {
					items = append(items, varied)
				}
			}
		}
	}
	return items
}

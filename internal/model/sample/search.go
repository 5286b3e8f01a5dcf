package sample

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/openapi/values"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// How many values a search may validate: to find any value for a node, and to add one more property to an object.
const (
	searchBudget = 1500
	growthBudget = 60
)

// attempt is an invalid value, and what is wrong with it.
type attempt struct {
	value    any
	problems []server.Problem
}

// search changes one thing at a time in a collection until the server accepts it, always continuing from the
// attempt with the fewest problems. Rules cannot be solved in general, but most name the few fields and literals
// that matter. If the collection is an object, the result has all the keys in keep.
func (n *node) search(start any, budget int, keep []string) *result {
	if !n.constrained() {
		return &result{value: start}
	}
	first := attempt{start, n.validate(start)}
	if len(first.problems) == 0 {
		return &result{value: start}
	}
	queue, seen := []attempt{first}, map[string]bool{jsonval.Text(start): true}
	var found *result
	for len(queue) > 0 && budget > 0 && found == nil {
		current := queue[0]
		queue = queue[1:]
		n.neighbours(current.value, hints{}, func(value any) bool {
			key := jsonval.Text(value)
			lacks := func(name string) bool { return jsonval.Get[any](value, name) == nil }
			if seen[key] || slices.ContainsFunc(keep, lacks) {
				return true
			}
			seen[key] = true
			budget--
			next := attempt{value, n.validate(value)}
			if len(next.problems) == 0 {
				found = &result{value: value}
			}
			queue = append(queue, next)
			if next.distance() < current.distance() {
				// Follow the improvement at once, and come back for the other neighbours if it leads nowhere.
				queue = append(queue, current)
				return false
			}
			return budget > 0
		})
		slices.SortStableFunc(queue, func(a, b attempt) int { return a.distance() - b.distance() })
	}
	if found != nil {
		return found
	}
	return n.fail(first.problems)
}

// distance measures how invalid a value is. A schema error weighs more, because it stops the CEL rules from running.
func (a attempt) distance() int {
	const schemaWeight = 10
	distance := 0
	for _, problem := range a.problems {
		distance++
		if problem.Code != server.BrokenRule {
			distance += schemaWeight
		}
	}
	return distance
}

// neighbours yields the values that differ from value in one thing that the hints name, until yield returns false.
func (n *node) neighbours(value any, outer hints, yield func(any) bool) bool {
	h := n.hints.with(outer)
	switch value := value.(type) {
	case jsonval.Object:
		if !n.objectNeighbours(value, h, yield) {
			return false
		}
		return !values.AllowsAnyKey(n.schema) || n.mapNeighbours(value, h, yield)
	case []any:
		return !n.isList() || n.listNeighbours(value, h, yield)
	}
	for other := range n.scalars(h, 0) {
		if !yield(other) {
			return false
		}
	}
	return true
}

// objectNeighbours adds or removes a property before it tries other values, of which there are many.
func (n *node) objectNeighbours(object jsonval.Object, h hints, yield func(any) bool) bool {
	named := slices.DeleteFunc(n.propertyNames(), func(name string) bool { return !h.mention(name) })
	for _, name := range named {
		if _, present := object[name]; present {
			if !n.requires(name) && !yield(without(object, name)) {
				return false
			}
			continue
		}
		found := n.property(name).value(minimal)
		if found.ok() && !yield(with(object, name, found.value)) {
			return false
		}
	}
	return n.valueNeighbours(object, named, h, yield)
}

// valueNeighbours changes the value of each of the keys that the object has.
func (n *node) valueNeighbours(object jsonval.Object, keys []string, h hints, yield func(any) bool) bool {
	for _, key := range keys {
		replace := func(other any) bool { return yield(with(object, key, other)) }
		value, present := object[key]
		if present && !n.property(key).neighbours(value, h, replace) {
			return false
		}
	}
	return true
}

// mapNeighbours adds, renames and changes entries. A rule may name a key as a literal or as a field.
func (n *node) mapNeighbours(object jsonval.Object, h hints, yield func(any) bool) bool {
	entries := slices.DeleteFunc(jsonval.Keys(object), func(key string) bool {
		return n.requires(key) || n.schema.Property(key) != nil
	})
	for _, key := range slices.Concat([]string{entryKey(len(object))}, h.texts, common, h.words) {
		found := n.property(key).value(minimal)
		if _, present := object[key]; present || !found.ok() {
			continue
		}
		if len(entries) > 0 && !yield(with(without(object, entries[0]), key, object[entries[0]])) {
			return false
		}
		if !yield(with(object, key, found.value)) {
			return false
		}
	}
	return n.valueNeighbours(object, entries, h, yield)
}

func (n *node) listNeighbours(list []any, h hints, yield func(any) bool) bool {
	for i, item := range list {
		replace := func(other any) bool { return yield(slices.Replace(slices.Clone(list), i, i+1, other)) }
		if !n.element().neighbours(item, h, replace) {
			return false
		}
	}
	first := n.element().value(minimal)
	if !first.ok() {
		return true
	}
	// A rule may ask for a length.
	const longest = 64
	for _, length := range append([]float64{float64(len(list) + 1)}, h.numbers...) {
		for count := int(min(length, longest)); count > 0 && count <= int(min(length, longest))+1; count++ {
			if !yield(n.element().distinct(first.value, n.keys(), count)) {
				return false
			}
		}
	}
	return len(list) == 0 || yield(list[:len(list)-1])
}

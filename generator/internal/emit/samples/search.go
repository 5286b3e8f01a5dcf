package samples

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/check/resources"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// How many values the server may be asked about: to find any value for a node, and to fit one more property in.
const (
	searchBudget = 1500
	growthBudget = 60
)

// attempt is an invalid value, and what is wrong with it.
type attempt struct {
	value    any
	problems []resources.Problem
}

// search changes one thing at a time in a collection until the server accepts it, always going on from the
// attempt with the fewest problems. Rules cannot be solved in general; those that people write name the few
// fields and literals that matter. The result of an object has all the keys in keep.
func (n *node) search(start any, budget int, keep []string) *result {
	if !n.constrained() {
		return &result{value: start}
	}
	first := attempt{start, n.check(start)}
	if len(first.problems) == 0 {
		return &result{value: start}
	}
	open, seen := []attempt{first}, map[string]bool{jsonval.Text(start): true}
	var found *result
	for len(open) > 0 && budget > 0 && found == nil {
		current := open[0]
		open = open[1:]
		n.neighbours(current.value, clues{}, func(value any) bool {
			key := jsonval.Text(value)
			if seen[key] || slices.ContainsFunc(keep, func(name string) bool { return jsonval.Get[any](value, name) == nil }) {
				return true
			}
			seen[key] = true
			budget--
			next := attempt{value, n.check(value)}
			if len(next.problems) == 0 {
				found = &result{value: value}
			}
			open = append(open, next)
			if next.distance() < current.distance() {
				// Follow the gain at once, and come back for the other neighbours if it leads nowhere.
				open = append(open, current)
				return false
			}
			return budget > 0
		})
		slices.SortStableFunc(open, func(a, b attempt) int { return a.distance() - b.distance() })
	}
	if found != nil {
		return found
	}
	return n.fail(first.problems)
}

// distance counts what is wrong. An error of the schema weighs more, as it keeps the rules from running.
func (a attempt) distance() int {
	const schemaWeight = 10
	distance := 0
	for _, problem := range a.problems {
		if distance++; problem.Code != resources.BrokenRule {
			distance += schemaWeight
		}
	}
	return distance
}

// neighbours yields the values that differ from value in one thing that the clues name, until yield returns false.
func (n *node) neighbours(value any, outer clues, yield func(any) bool) bool {
	hints := n.clues.with(outer)
	switch value := value.(type) {
	case jsonval.Object:
		return n.objectNeighbours(value, hints, yield) && (!n.isOpen() || n.mapNeighbours(value, hints, yield))
	case []any:
		return !n.isList() || n.listNeighbours(value, hints, yield)
	}
	for other := range n.scalars(hints, 0) {
		if !yield(other) {
			return false
		}
	}
	return true
}

// objectNeighbours tries a property more or less before it tries other values, of which there are many.
func (n *node) objectNeighbours(object jsonval.Object, hints clues, yield func(any) bool) bool {
	named := slices.DeleteFunc(n.propertyNames(), func(name string) bool { return !hints.mention(name) })
	for _, name := range named {
		if _, present := object[name]; present {
			if !n.requires(name) && !yield(without(object, name)) {
				return false
			}
		} else if found := n.property(name).value(minimal); found.ok() && !yield(with(object, name, found.value)) {
			return false
		}
	}
	for _, name := range named {
		value, present := object[name]
		if present && !n.property(name).neighbours(value, hints, func(other any) bool { return yield(with(object, name, other)) }) {
			return false
		}
	}
	return true
}

// mapNeighbours adds, renames and changes entries. A rule may name a key as a literal or as a field.
func (n *node) mapNeighbours(object jsonval.Object, hints clues, yield func(any) bool) bool {
	entries := slices.DeleteFunc(jsonval.Keys(object), func(key string) bool {
		return n.requires(key) || slices.Contains(n.propertyNames(), key)
	})
	for _, key := range slices.Concat([]string{entryKey(len(object))}, hints.texts, common[:len(common)-1], hints.words) {
		found := n.property(key).value(minimal)
		if _, present := object[key]; present || !found.ok() {
			continue
		}
		if len(entries) > 0 && !yield(with(without(object, entries[0]), key, object[entries[0]])) || !yield(with(object, key, found.value)) {
			return false
		}
	}
	return !slices.ContainsFunc(entries, func(key string) bool {
		return !n.property(key).neighbours(object[key], hints, func(other any) bool { return yield(with(object, key, other)) })
	})
}

func (n *node) listNeighbours(list []any, hints clues, yield func(any) bool) bool {
	for i, item := range list {
		if !n.element().neighbours(item, hints, func(other any) bool { return yield(slices.Replace(slices.Clone(list), i, i+1, other)) }) {
			return false
		}
	}
	first := n.element().value(minimal)
	if !first.ok() {
		return true
	}
	// A rule may ask for a length.
	const longest = 64
	for _, length := range append([]float64{float64(len(list) + 1)}, hints.numbers...) {
		for count := int(min(length, longest)); count > 0 && count <= int(min(length, longest))+1; count++ {
			if !yield(n.element().distinct(first.value, n.keys(), count)) {
				return false
			}
		}
	}
	return len(list) == 0 || yield(list[:len(list)-1])
}

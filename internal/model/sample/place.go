package sample

import (
	"iter"
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Place is an object, with a path to one of its values.
type Place struct {
	Object jsonval.Object
	// Value is what the object has at the path. Of a list or a map, the path takes the first element.
	Value any

	path openapi.Path
	node *node
}

// Places yields objects that have a value at a path: valid ones with a minimal and with a full value, and then one that
// may be invalid.
func (b *Builder) Places(path openapi.Path) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		root := b.root(len(path) > 0 && path[0] == "status")
		at := root
		for _, step := range path {
			at = at.child(step)
		}
		for _, v := range []variant{minimal, full} {
			for _, around := range []variant{minimal, full} {
				object := jsonval.Get[jsonval.Object](root.reach(path, v, around))
				if value := valueAt(object, path); object != nil && value != nil {
					if !yield(Place{object, value, path, at}) {
						return
					}
					break
				}
			}
		}
		// A field that no valid object can have still refuses values of its own.
		if value := at.value(minimal).value; value != nil && !slices.Contains(path, openapi.Each) {
			place := Place{jsonval.Get[jsonval.Object](root.value(minimal).value), value, path, at}
			place.Object = place.With(value)
			yield(place)
		}
	}
}

func (n *node) child(step string) *node {
	if step == openapi.Each {
		return n.element()
	}
	return n.property(step)
}

// reach returns a valid value of the variant around, which has a value of the variant v at a path, or returns nil.
func (n *node) reach(path openapi.Path, v, around variant) any {
	if len(path) == 0 {
		return n.value(v).value
	}
	inner := n.child(path[0]).reach(path[1:], v, around)
	if inner == nil || !n.value(around).ok() {
		return nil
	}
	start := replaced(n.value(around).value, path[:1], inner, n.isList())
	var keep []string
	if path[0] != openapi.Each {
		keep = path[:1]
	}
	return n.search(start, searchBudget/5, keep).value
}

// keyOf returns the key that a step stands for in an object.
func keyOf(object jsonval.Object, step string) string {
	if step != openapi.Each {
		return step
	}
	return append(jsonval.Keys(object), entryKey(0))[0]
}

func valueAt(value any, path openapi.Path) any {
	for _, step := range path {
		if list := jsonval.Get[[]any](value); len(list) > 0 {
			value = list[0]
		} else {
			value = jsonval.Get[any](value, keyOf(jsonval.Get[jsonval.Object](value), step))
		}
	}
	return value
}

// replaced returns a copy of a list or an object with another value at a path.
func replaced(outer any, path openapi.Path, value any, isList bool) any {
	if len(path) == 0 {
		return value
	}
	inner := valueAt(outer, path[:1])
	inner = replaced(inner, path[1:], value, jsonval.Get[[]any](inner) != nil)
	if list := jsonval.Get[[]any](outer); isList {
		return append([]any{inner}, list[min(1, len(list)):]...)
	}
	object := jsonval.Get[jsonval.Object](outer)
	return with(object, keyOf(object, path[0]), inner)
}

// With returns the object with another value at the place.
func (p Place) With(value any) jsonval.Object {
	return jsonval.Get[jsonval.Object](replaced(p.Object, p.path, value, false))
}

// Schema is that of the value.
func (p Place) Schema() *openapi.Schema { return p.node.schema }

// Resized returns the list or the object with a number of valid entries, as far as there are any.
func (p Place) Resized(size int) any {
	n := p.node
	if n.isList() {
		first := n.element().value(minimal).value
		items := n.element().distinct(first, n.keys(), size)
		return append(items, slices.Repeat([]any{first}, size-len(items))...)
	}
	object := jsonval.Object{}
	present := jsonval.Keys(jsonval.Get[jsonval.Object](p.Value))
	for _, name := range slices.Concat(n.required, present, n.optionalNames(size)) {
		if found := n.property(name).value(minimal); len(object) < size && found.ok() {
			object[name] = found.value
			if own := jsonval.Get[any](p.Value, name); own != nil {
				object[name] = own
			}
		}
	}
	return object
}

// Variations yields other values for the place, with the nearest first. Their parts are valid, and they may not be.
func (p Place) Variations() iter.Seq[any] {
	return func(yield func(any) bool) {
		n := p.node
		if !n.isList() && !n.isObject() {
			for value := range n.proposals(n.hints.with(hints{texts: []string{"!", " ", "A"}}), 2) {
				if !yield(value) {
					return
				}
			}
			return
		}
		// A rule may hang on two fields at once, and `immutable` on one that no rule names.
		const mostFollowed = 12
		var near []any
		collect := func(value any) bool { near = append(near, value); return yield(value) }
		if !n.neighbours(p.Value, hints{}, collect) || !n.neighbours(p.Value, everyName(n.schema), yield) {
			return
		}
		for _, value := range near[:min(len(near), mostFollowed)] {
			if !n.neighbours(value, hints{}, yield) {
				return
			}
		}
	}
}

// everyName has the properties of a schema and of its elements.
func everyName(schema *openapi.Schema) hints {
	var h hints
	for ; schema != nil; schema = schema.Element() {
		h.words = append(h.words, schema.PropertyNames()...)
	}
	return h
}

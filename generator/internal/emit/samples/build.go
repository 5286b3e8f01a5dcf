package samples

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/values"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// extent says how much of a schema a sample fills.
type extent int

const (
	minimal extent = iota
	full
)

func (e extent) String() string { return [...]string{"minimal", "full"}[e] }

// maxCollectionSize bounds the JSON of a list or map that has to be long, as minItems can nest.
const maxCollectionSize = 1 << 18

// sketchFields are the optional fields that make a sketch of a Kubernetes type useful.
var sketchFields = []string{"template", "spec", "image"}

// value finds a valid value. There is a full one whenever there is a minimal one.
func (n *node) value(e extent) *result {
	if n.found[e] == nil {
		n.found[e] = n.find(e)
	}
	return n.found[e]
}

func (n *node) find(e extent) *result {
	if e == full && (!n.value(minimal).ok() || !n.isList() && !n.isObject()) {
		return n.value(minimal)
	}
	if example := n.schema["example"]; example != nil {
		problems := n.check(example)
		if len(problems) == 0 {
			return &result{value: example}
		}
		n.reportExample(problems[0])
	}
	var built *result
	switch {
	case n.isList():
		built = n.list(e)
	case n.isObject() && e == minimal:
		built = n.minimalObject()
	case n.isObject():
		return n.fullObject()
	default:
		for value := range n.scalars(n.clues, 1) {
			return &result{value: value}
		}
		for value := range n.proposals(n.clues, 1) {
			return n.fail(n.check(value))
		}
		return n.fail(nil)
	}
	if built.ok() {
		return built
	}
	for _, stated := range append([]any{n.schema["default"]}, jsonval.Get[[]any](n.schema["enum"])...) {
		if stated != nil && len(n.check(stated)) == 0 {
			return &result{value: stated}
		}
	}
	if e == full {
		return n.value(minimal)
	}
	return built
}

// list has one item where it can, since an empty list shows nothing, or as many as minItems asks for.
func (n *node) list(e extent) *result {
	least := values.Limit(n.schema, "minItems", 0)
	if stated := jsonval.Get[[]any](n.schema["default"]); len(stated) > 0 && !n.element().isObject() {
		return n.mend(stated)
	}
	built := n.element().value(e)
	if built.ok() {
		count := min(max(least, 1), values.Limit(n.schema, "maxItems", maxCollectionSize))
		items := n.items.distinct(built.value, n.keys(), count)
		if len(items) < count {
			return n.fail(n.check(items))
		}
		built = n.mend(items)
	}
	if !built.ok() && e == minimal && len(n.check([]any{})) == 0 {
		if built.stuck != n {
			built.report("the samples leave its list empty")
		}
		return &result{value: []any{}}
	}
	return built
}

// keys returns the properties that tell a list's items apart, and nil if items may repeat.
func (n *node) keys() []string {
	switch n.schema[openapi.ListType] {
	case "map":
		return jsonval.Strings(n.schema[openapi.ListMapKeys])
	case "set":
		return append([]string{}, n.element().propertyNames()...)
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
		for value := range n.scalars(n.clues, count) {
			if !jsonval.Equal(value, first) {
				if items = append(items, value); len(items) == count {
					break
				}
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
				if varied := with(jsonval.Get[jsonval.Object](item), key, value); len(items) < count && len(n.check(varied)) == 0 {
					items = append(items, varied)
				}
			}
		}
	}
	return items
}

func (n *node) minimalObject() *result {
	object := jsonval.Object{}
	for _, name := range n.required {
		found := n.property(name).value(minimal)
		if !found.ok() {
			return found
		}
		object[name] = found.value
	}
	least := values.Limit(n.schema, "minProperties", 0)
	for _, name := range n.optionalNames(least) {
		if len(object) >= least {
			break
		}
		found := n.property(name).value(minimal)
		if !found.ok() && n.isMap() {
			return found
		}
		if found.ok() {
			object[name] = found.value
		}
		if n.isMap() && least*len(jsonval.Text(found.value)) > maxCollectionSize {
			return n.fail(n.check(object))
		}
	}
	return n.mend(object)
}

// optionalNames lists an object's properties and, if it is open, count keys that it could have.
func (n *node) optionalNames(count int) []string {
	names := n.propertyNames()
	for i := 0; n.isOpen() && i < min(count, values.MaxLength); i++ {
		names = append(names, entryKey(i))
	}
	return names
}

func entryKey(index int) string {
	if index == 0 {
		return "key"
	}
	return fmt.Sprint("key", index+1)
}

// fullObject grows the minimal object by every property that the rules allow beside those it already has.
func (n *node) fullObject() *result {
	object := jsonval.Get[jsonval.Object](n.value(minimal).value)
	var free, tied []string
	for _, name := range n.fullNames(object) {
		switch found := n.property(name).value(full); {
		case !found.ok():
			found.report("the full sample leaves it out")
		case n.clues.mention(name) || n.isMap():
			tied = append(tied, name)
		default:
			free = append(free, name)
		}
	}
	// Properties that the rules name go first, while the object is small and quick to check.
	for _, name := range tied {
		object = n.grow(object, name)
	}
	whole := maps.Clone(object)
	for _, name := range free {
		whole[name] = n.property(name).value(full).value
	}
	if !n.constrained() || len(n.check(whole)) == 0 {
		return &result{value: whole}
	}
	for _, name := range free {
		object = n.grow(object, name)
	}
	return &result{value: object}
}

// fullNames lists the keys that the full value should have.
func (n *node) fullNames(object jsonval.Object) []string {
	names := n.propertyNames()
	if len(names) == 0 && len(object) == 0 && n.isOpen() {
		names = []string{entryKey(0)}
	}
	if n.sketched {
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(sketchFields, name) })
	}
	return appendNew(jsonval.Keys(object), names...)
}

// grow returns a valid object that has the property, as full as it can be, or else object as it is.
func (n *node) grow(object jsonval.Object, name string) jsonval.Object {
	extents := []extent{full, minimal}
	if _, present := object[name]; present {
		extents = extents[:1]
	}
	for _, e := range extents {
		grown := with(object, name, n.property(name).value(e).value)
		if found := n.search(grown, growthBudget, jsonval.Keys(grown)); found.ok() {
			return jsonval.Get[jsonval.Object](found.value)
		}
	}
	return object
}

// mend returns the valid value that is nearest to a collection whose parts are valid.
func (n *node) mend(value any) *result { return n.search(value, searchBudget, nil) }

func with(object jsonval.Object, key string, value any) jsonval.Object {
	changed := maps.Clone(object)
	changed[key] = value
	return changed
}

func without(object jsonval.Object, key string) jsonval.Object {
	changed := maps.Clone(object)
	delete(changed, key)
	return changed
}

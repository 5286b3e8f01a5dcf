package sample

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi/values"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// abridgedFields are the optional fields that a large Kubernetes type keeps in the full sample.
var abridgedFields = []string{"template", "spec", "image"}

// minimalObject builds an object with the required properties, and as many others as minProperties asks for.
func (n *node) minimalObject() *result {
	object := jsonval.Object{}
	for _, name := range n.required {
		found := n.property(name).value(minimal)
		if !found.ok() {
			return found
		}
		object[name] = found.value
	}
	minSize := values.Limit(n.schema.MinProperties, 0)
	for _, name := range n.optionalNames(minSize) {
		if len(object) >= minSize {
			break
		}
		found := n.property(name).value(minimal)
		if !found.ok() && n.isMap() {
			return found
		}
		if found.ok() {
			object[name] = found.value
		}
		if n.isMap() && minSize*len(jsonval.Text(found.value)) > maxCollectionSize {
			return n.fail(n.validate(object))
		}
	}
	return n.repair(object)
}

// optionalNames lists an object's properties and, if it allows any key, count more keys.
func (n *node) optionalNames(count int) []string {
	names := n.propertyNames()
	for i := 0; values.AllowsAnyKey(n.schema) && i < min(count, values.MaxLength); i++ {
		names = append(names, entryKey(i))
	}
	return names
}

// propertyNames lists an object's properties, with the deprecated ones last.
func (n *node) propertyNames() []string {
	names := n.schema.PropertyNames()
	current := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return n.property(name).isDeprecated() })
	return appendNew(current, names...)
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
	var independent, dependent []string
	for _, name := range n.fullNames(object) {
		switch found := n.property(name).value(full); {
		case !found.ok():
			found.report("the full sample leaves it out")
		case n.hints.mention(name) || n.isMap():
			dependent = append(dependent, name)
		default:
			independent = append(independent, name)
		}
	}
	// Properties that the rules name go first, while the object is small and quick to check.
	for _, name := range dependent {
		object = n.grow(object, name)
	}
	whole := maps.Clone(object)
	for _, name := range independent {
		whole[name] = n.property(name).value(full).value
	}
	if !n.constrained() || n.accepts(whole) {
		return &result{value: whole}
	}
	for _, name := range independent {
		object = n.grow(object, name)
	}
	return &result{value: object}
}

// fullNames lists the keys that the full value should have.
func (n *node) fullNames(object jsonval.Object) []string {
	names := n.schema.PropertyNames()
	if len(names) == 0 && len(object) == 0 && values.AllowsAnyKey(n.schema) {
		names = []string{entryKey(0)}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return n.property(name).isDeprecated() })
	if n.abridged {
		names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(abridgedFields, name) })
	}
	return appendNew(jsonval.Keys(object), names...)
}

// grow returns a valid object that has the property, as full as it can be, or else object as it is.
func (n *node) grow(object jsonval.Object, name string) jsonval.Object {
	variants := []variant{full, minimal}
	if _, present := object[name]; present {
		variants = variants[:1]
	}
	for _, v := range variants {
		grown := with(object, name, n.property(name).value(v).value)
		if found := n.search(grown, growthBudget, jsonval.Keys(grown)); found.ok() {
			return jsonval.Get[jsonval.Object](found.value)
		}
	}
	return object
}

func with(object jsonval.Object, key string, value any) jsonval.Object {
	changed := jsonval.Object{}
	maps.Copy(changed, object)
	changed[key] = value
	return changed
}

func without(object jsonval.Object, key string) jsonval.Object {
	changed := maps.Clone(object)
	delete(changed, key)
	return changed
}

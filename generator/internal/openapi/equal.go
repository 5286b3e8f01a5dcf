package openapi

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// Difference is one place where two CRDs differ. A side that lacks the key is nil.
type Difference struct {
	Path string
	A, B any
}

func (d Difference) String() string {
	return fmt.Sprintf("%s: %s against %s", d.Path, brief(d.A), brief(d.B))
}

func brief(value any) string {
	const longest = 200
	if value == nil {
		return "nothing"
	}
	text := []rune(jsonval.Text(value))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

// Differences lists where two CRDs differ after Normalize.
func Differences(a, b jsonval.Object) []Difference {
	return appendDifferences(nil, "", Normalize(a), Normalize(b))
}

func appendDifferences(found []Difference, path string, a, b any) []Difference {
	objectA, objectB := jsonval.Get[jsonval.Object](a), jsonval.Get[jsonval.Object](b)
	listA, listB := jsonval.Get[[]any](a), jsonval.Get[[]any](b)
	switch {
	case objectA != nil && objectB != nil:
		for _, key := range unionKeys(objectA, objectB) {
			found = appendDifferences(found, strings.TrimPrefix(path+"."+key, "."), objectA[key], objectB[key])
		}
	case len(listA) > 0 && len(listA) == len(listB):
		for i := range listA {
			found = appendDifferences(found, fmt.Sprintf("%s[%d]", path, i), listA[i], listB[i])
		}
	case !jsonval.Equal(a, b):
		found = append(found, Difference{path, a, b})
	}
	return found
}

func unionKeys(a, b jsonval.Object) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Normalize returns a CRD's labels, annotations and spec in the one form that equal CRDs share:
// with the server's defaults, without what is false or empty, and sorted where order means nothing.
func Normalize(object jsonval.Object) jsonval.Object {
	metadata, annotations := jsonval.Object{}, maps.Clone(jsonval.Get[jsonval.Object](object, "metadata", "annotations"))
	delete(annotations, "controller-gen.kubebuilder.io/version")
	setObject(metadata, "annotations", annotations)
	setObject(metadata, "labels", maps.Clone(jsonval.Get[jsonval.Object](object, "metadata", "labels")))

	spec := withoutEmpty(jsonval.Get[jsonval.Object](object, "spec"))
	if names := jsonval.Get[jsonval.Object](spec, "names"); names != nil {
		kind := jsonval.Get[string](names, "kind")
		names["singular"] = cmp.Or(jsonval.Get[string](names, "singular"), strings.ToLower(kind))
		names["listKind"] = cmp.Or(jsonval.Get[string](names, "listKind"), kind+"List")
	}
	if spec["conversion"] == nil {
		spec["conversion"] = jsonval.Object{"strategy": "None"}
	}
	if service := jsonval.Get[jsonval.Object](spec, "conversion", "webhook", "clientConfig", "service"); service != nil && service["port"] == nil {
		service["port"] = int64(443)
	}
	slices.SortStableFunc(jsonval.Get[[]any](spec, "versions"), func(a, b any) int {
		return cmp.Compare(jsonval.Get[string](a, "name"), jsonval.Get[string](b, "name"))
	})
	return jsonval.Object{"metadata": metadata, "spec": spec}
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case jsonval.Object:
		return len(value) == 0
	}
	return value == nil || value == false || value == ""
}

// withoutEmpty copies the part of a CRD that is outside its schemas.
func withoutEmpty(object jsonval.Object) jsonval.Object {
	kept := jsonval.Object{}
	for key, value := range object {
		switch typed := value.(type) {
		case jsonval.Object:
			if key == "openAPIV3Schema" {
				value = normalRoot(typed)
			} else {
				value = withoutEmpty(typed)
			}
		case []any:
			value = mapObjects(typed, withoutEmpty)
		}
		if !isEmpty(value) && (key != "priority" || value != int64(0)) || key == "status" && value != nil {
			kept[key] = value
		}
	}
	return kept
}

func mapObjects(list []any, change func(jsonval.Object) jsonval.Object) []any {
	list = slices.Clone(list)
	for i, item := range list {
		if object, ok := item.(jsonval.Object); ok {
			list[i] = change(object)
		}
	}
	return list
}

func normalRoot(schema jsonval.Object) jsonval.Object {
	root := NormalizeSchema(schema)
	properties := jsonval.Get[jsonval.Object](root, "properties")
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		property := jsonval.Get[jsonval.Object](properties, name)
		if delete(property, "description"); len(property) == 1 && property["type"] != nil {
			delete(properties, name)
		}
	}
	if len(properties) == 0 {
		delete(root, "properties")
	}
	return root
}

// NormalizeSchema is Normalize for one schema.
func NormalizeSchema(schema jsonval.Object) jsonval.Object {
	kept := make(jsonval.Object, len(schema))
	for key, value := range schema {
		object, isObject := value.(jsonval.Object)
		meansSomething := false
		switch key {
		case "default", "example":
			meansSomething = true
		case "items", "not", "additionalProperties":
			if meansSomething = true; isObject {
				value = NormalizeSchema(object)
			}
		case "properties":
			properties := make(jsonval.Object, len(object))
			for name, property := range object {
				properties[name] = NormalizeSchema(jsonval.Get[jsonval.Object](property))
			}
			value = properties
		case "allOf", "anyOf", "oneOf":
			value = mapObjects(jsonval.Get[[]any](value), NormalizeSchema)
		case Validations:
			value = mapObjects(jsonval.Get[[]any](value), withoutEmpty)
		case "externalDocs":
			value = withoutEmpty(object)
		case "required":
			value = jsonval.List(slices.Compact(slices.Sorted(slices.Values(jsonval.Strings(value)))))
		}
		if !isEmpty(value) || meansSomething && value != nil {
			kept[key] = value
		}
	}
	return kept
}

func setObject(parent jsonval.Object, key string, value jsonval.Object) {
	if len(value) > 0 {
		parent[key] = value
	}
}

// Differences lists where two CRDs differ after Normalize. Their names are not compared.
func (c *CRD) Differences(other *CRD) []Difference {
	a, b := c.Normalize(), other.Normalize()
	a.Name, b.Name = "", ""
	return appendDifferences(nil, "", a.JSON(), b.JSON())
}

// Equal reports whether two schemas say the same in the same way. Either may be nil.
func (s *Schema) Equal(other *Schema) bool {
	return s == other || s != nil && other != nil && jsonval.Equal(s.JSON(), other.JSON())
}

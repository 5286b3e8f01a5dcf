// Package apply has what the apply configurations of every API share: it extracts the fields that a manager owns, and
// keeps the parts of their JSON that a configuration's Go fields cannot hold.
package apply

import (
	"encoding/json"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// GoZero is the extension in which a property's schema has the JSON of its Go field's zero value, unless that is nil.
const GoZero = "x-go-zero"

// Models has the schemas by which server-side apply merges the objects of an API.
type Models struct {
	byName func() map[string]*spec.Schema
	byKind func() map[schema.GroupVersionKind]*spec.Schema
	// TypeConverter knows the kinds of the API, and no others.
	TypeConverter func() managedfields.TypeConverter
}

// NewModels takes a JSON object of OpenAPI definitions, which is read when it is first needed.
func NewModels(text string) *Models {
	m := &Models{}
	m.byName = sync.OnceValue(func() (byName map[string]*spec.Schema) {
		err := json.Unmarshal([]byte(text), &byName)
		return must(byName, err)
	})
	m.byKind = sync.OnceValue(func() map[schema.GroupVersionKind]*spec.Schema {
		byKind := map[schema.GroupVersionKind]*spec.Schema{}
		for _, model := range m.byName() {
			var kinds []schema.GroupVersionKind
			err := model.Extensions.GetObject("x-kubernetes-group-version-kind", &kinds)
			for _, kind := range must(kinds, err) {
				byKind[kind] = model
			}
		}
		return byKind
	})
	m.TypeConverter = sync.OnceValue(func() managedfields.TypeConverter {
		// The schemas only say how to merge, so a field that they do not name is no error.
		const preserveUnknownFields = true
		return must(managedfields.NewTypeConverter(m.byName(), preserveUnknownFields))
	})
	return m
}

// must panics on an error in the schemas, which are generated and compiled in.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Kind returns the schema of a kind, or nil if the API does not have the kind.
func (m *Models) Kind(kind schema.GroupVersionKind) *spec.Schema { return m.byKind()[kind] }

// resolve follows references. It takes nil for a value that has no schema.
func (m *Models) resolve(s *spec.Schema) *spec.Schema {
	if s == nil {
		return &spec.Schema{}
	}
	if name, isReference := strings.CutPrefix(s.Ref.String(), "#/definitions/"); isReference {
		return m.resolve(m.byName()[name])
	}
	return s
}

// isAtomic reports whether a manager can only own the whole of a list or an object.
func (m *Models) isAtomic(s *spec.Schema) bool {
	target := m.resolve(s)
	if target.Type.Contains("array") {
		listType, _ := target.Extensions.GetString("x-kubernetes-list-type")
		return listType != "map" && listType != "set"
	}
	// What stands beside a reference comes first.
	const mapType = "x-kubernetes-map-type"
	if s != nil && s.Extensions[mapType] != nil {
		target = s
	}
	return target.Extensions[mapType] == "atomic"
}

// property returns the schema of an object's field, or nil, and whether the object's schema names the field.
func (m *Models) property(object *spec.Schema, name string) (*spec.Schema, bool) {
	object = m.resolve(object)
	if property, isNamed := object.Properties[name]; isNamed {
		return &property, true
	}
	if object.AdditionalProperties != nil {
		return object.AdditionalProperties.Schema, false
	}
	return nil, false
}

// item returns the schema of a list's items, or nil.
func (m *Models) item(list *spec.Schema) *spec.Schema {
	if items := m.resolve(list).Items; items != nil {
		return items.Schema
	}
	return nil
}

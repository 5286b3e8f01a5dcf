package apply

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// Extract returns the JSON of an apply that changes nothing: the fields of an object that a manager has applied.
//
// apimachinery's managedfields.ExtractInto does not serve here. It drops the values that a Go type leaves out, such as
// an empty spec, and it turns an empty object into null once defaults or other managers have filled the object.
func (m *Models) Extract(
	object metav1.Object, kind schema.GroupVersionKind, manager, subresource string,
) ([]byte, error) {
	e := extractor{Models: m}
	at := place{schema: m.Kind(kind), owned: fieldpath.NewSet(), managed: fieldpath.NewSet()}
	for _, entry := range object.GetManagedFields() {
		set, err := fieldSet(entry)
		if err != nil {
			return nil, fmt.Errorf("reading the managed fields of %q: %w", entry.Manager, err)
		}
		at.managed = at.managed.Union(set)
		isApply := entry.Operation == metav1.ManagedFieldsOperationApply
		if isApply && entry.Manager == manager && entry.Subresource == subresource {
			at.owned = set
			if entry.APIVersion != kind.GroupVersion().String() {
				e.otherVersion = entry.APIVersion
			}
		}
	}
	whole, err := toJSON(object)
	if err != nil {
		return nil, err
	}
	fields, err := e.object(whole, at)
	if err != nil {
		return nil, fmt.Errorf("extracting the fields of %q from %s %s: %w", manager, kind.Kind, object.GetName(), err)
	}
	result := unstructured.Unstructured{Object: fields}
	result.SetGroupVersionKind(kind)
	result.SetName(object.GetName())
	result.SetNamespace(object.GetNamespace())
	return json.Marshal(result.Object)
}

func fieldSet(entry metav1.ManagedFieldsEntry) (*fieldpath.Set, error) {
	set := fieldpath.NewSet()
	if entry.FieldsV1 == nil {
		return set, nil
	}
	data, err := entry.FieldsV1.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return set, set.FromJSON(bytes.NewReader(data))
}

type extractor struct {
	*Models
	// otherVersion is the version that the manager applied, if it is not the version of the object.
	otherVersion string
}

// place is a value inside an object.
type place struct {
	path   fieldpath.Path
	schema *spec.Schema
	// owned has the fields below the value that the manager owns, and managed those that any manager owns.
	owned, managed *fieldpath.Set
}

func (p place) child(step fieldpath.PathElement, s *spec.Schema) place {
	return place{append(p.path.Copy(), step), s, p.owned.WithPrefix(step), p.managed.WithPrefix(step)}
}

// steps lists the fields or items that the manager owns, whole or in part.
func (p place) steps() (steps []fieldpath.PathElement) {
	p.owned.Members.Iterate(func(step fieldpath.PathElement) { steps = append(steps, step) })
	p.owned.Children.Iterate(func(step fieldpath.PathElement) {
		if !p.owned.Members.Has(step) {
			steps = append(steps, step)
		}
	})
	return steps
}

// value returns the part of a value that the manager owns.
func (e extractor) value(whole any, at place) (any, error) {
	if e.isAtomic(at.schema) {
		e.restoreDefaulted(whole, at.schema)
		return whole, nil
	}
	switch whole.(type) {
	case map[string]any:
		return e.object(whole, at)
	case []any:
		// A list without a schema is atomic, and then nobody manages its items.
		if !at.managed.Empty() {
			return e.list(whole, at)
		}
	}
	return whole, nil
}

// restoreDefaulted adds the fields that have a default and that the Go type has left out. The server always has a
// value for such a field, so that value is the one that Go omits. Without it, the next apply would set the default.
func (e extractor) restoreDefaulted(whole any, s *spec.Schema) {
	switch whole := whole.(type) {
	case map[string]any:
		for name, field := range whole {
			property, _ := e.property(s, name)
			e.restoreDefaulted(field, property)
		}
		for name, property := range e.resolve(s).Properties {
			if _, found := whole[name]; !found && property.Default != nil {
				whole[name] = property.Extensions[GoZero]
			}
		}
	case []any:
		for _, item := range whole {
			e.restoreDefaulted(item, e.item(s))
		}
	}
}

func (e extractor) object(whole any, at place) (map[string]any, error) {
	fields, _ := whole.(map[string]any)
	result := map[string]any{}
	for _, step := range at.steps() {
		if step.FieldName == nil {
			continue
		}
		property, isNamed := e.property(at.schema, *step.FieldName)
		child := at.child(step, property)
		field, found := fields[*step.FieldName]
		if !found && isNamed {
			// The manager owns a value that the Go type leaves out: the field's zero value, or else null.
			field = property.Extensions[GoZero]
			found = field != nil || e.otherVersion == "" && child.owned.Empty()
		}
		if !found {
			if e.otherVersion != "" {
				return nil, e.missing(child)
			}
			continue
		}
		var err error
		if result[*step.FieldName], err = e.value(field, child); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// list keeps the order of the items, as an apply would otherwise reorder them.
func (e extractor) list(whole any, at place) ([]any, error) {
	items, _ := whole.([]any)
	byIndex, unmatched := map[int]any{}, []any{}
	for _, step := range at.steps() {
		child := at.child(step, e.item(at.schema))
		i := slices.IndexFunc(items, func(item any) bool { return e.selects(step, item, child.schema) })
		var err error
		switch {
		case i >= 0:
			byIndex[i], err = e.value(items[i], child)
		case step.Value != nil && e.otherVersion == "":
			// Go writes this member of a set in another way, such as 4h0m0s for 4h.
			unmatched = append(unmatched, (*step.Value).Unstructured())
		default:
			err = e.missing(child)
		}
		if err != nil {
			return nil, err
		}
	}
	result := []any{}
	for _, i := range slices.Sorted(maps.Keys(byIndex)) {
		result = append(result, byIndex[i])
	}
	return append(result, unmatched...), nil
}

// selects reports whether a step of a path stands for an item of a list.
func (e extractor) selects(step fieldpath.PathElement, item any, s *spec.Schema) bool {
	if step.Key == nil {
		return step.Value != nil && value.Equals(*step.Value, value.NewValueInterface(item))
	}
	fields, _ := item.(map[string]any)
	return !slices.ContainsFunc(*step.Key, func(key value.Field) bool {
		field, found := fields[key.Name]
		if property, isNamed := e.property(s, key.Name); !found && isNamed {
			equals := func(omitted any) bool { return value.Equals(key.Value, value.NewValueInterface(omitted)) }
			return !equals(property.Default) && !equals(property.Extensions[GoZero])
		}
		return !value.Equals(key.Value, value.NewValueInterface(field))
	})
}

// missing is the error for a field that the next apply would remove, because Extract cannot tell its value.
func (e extractor) missing(at place) error {
	if e.otherVersion != "" {
		return fmt.Errorf("it applied %s in %s: extract from that version, or apply a whole configuration",
			at.path, e.otherVersion)
	}
	return fmt.Errorf("the object lacks %s: apply a whole configuration", at.path)
}

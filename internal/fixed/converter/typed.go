package converter

import (
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8sconversion "k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// AddToScheme registers the conversions between every two versions of every kind.
func (t *Table) AddToScheme(scheme *runtime.Scheme) error {
	convert := func(in, out any, _ k8sconversion.Scope) error {
		return t.Convert(in.(runtime.Object), out.(runtime.Object))
	}
	var errs []error
	for _, kind := range t.Kinds {
		for _, from := range kind.goVersions() {
			for _, to := range kind.goVersions() {
				if from != to {
					errs = append(errs, scheme.AddConversionFunc(from.Object, to.Object, convert),
						scheme.AddConversionFunc(from.List, to.List, convert))
				}
			}
		}
	}
	return errors.Join(errs...)
}

// goVersions lists the versions, and the internal one if there is one.
func (k *Kind) goVersions() []*Version {
	if k.Internal == nil {
		return k.Versions
	}
	return append([]*Version{k.Internal}, k.Versions...)
}

// versionOf returns the kind and version that an object or a list belongs to, or nil.
func (t *Table) versionOf(object runtime.Object) (*Kind, *Version) {
	wanted := reflect.TypeOf(object)
	for _, kind := range t.Kinds {
		for _, version := range kind.goVersions() {
			if reflect.TypeOf(version.Object) == wanted || reflect.TypeOf(version.List) == wanted {
				return t.kind(kind.Name), version
			}
		}
	}
	return nil, nil
}

// Convert converts an object or a list. It does not change in, and out shares no memory with it.
func (t *Table) Convert(in, out runtime.Object) error {
	kind, from := t.versionOf(in)
	outKind, to := t.versionOf(out)
	if kind == nil || kind != outKind {
		return fmt.Errorf("there is no conversion from %T to %T", in, out)
	}
	convert, kindName := t.convertObject, kind.Name
	if _, isList := in.(metav1.ListInterface); isList {
		convert, kindName = t.convertList, kind.listName()
	}
	result, err := convert(kind, from, to, in)
	if err != nil {
		return err
	}
	// The result has no apiVersion and kind if it is internal, or if neither in nor out has them.
	var gvk schema.GroupVersionKind
	if to != kind.Internal && (hasAPIVersion(in) || hasAPIVersion(out)) {
		gvk = schema.GroupVersionKind{Group: t.Group, Version: to.Name, Kind: kindName}
	}
	result.GetObjectKind().SetGroupVersionKind(gvk)
	reflect.ValueOf(out).Elem().Set(reflect.ValueOf(result).Elem())
	return nil
}

func (k *Kind) listName() string {
	if k.ListName == "" {
		return k.Name + "List"
	}
	return k.ListName
}

func hasAPIVersion(object runtime.Object) bool {
	return !object.GetObjectKind().GroupVersionKind().GroupVersion().Empty()
}

func (t *Table) convertList(_ *Kind, _, to *Version, in runtime.Object) (runtime.Object, error) {
	out := to.List.DeepCopyObject()
	source, target := reflect.ValueOf(in).Elem(), reflect.ValueOf(out).Elem()
	listMeta := source.FieldByName("ListMeta").Addr().Interface().(*metav1.ListMeta)
	target.FieldByName("ListMeta").Set(reflect.ValueOf(*listMeta.DeepCopy()))
	items, converted := source.FieldByName("Items"), target.FieldByName("Items")
	if !items.IsNil() {
		converted.Set(reflect.MakeSlice(converted.Type(), items.Len(), items.Len()))
	}
	for i := range items.Len() {
		item, result := items.Index(i).Addr().Interface(), converted.Index(i).Addr().Interface()
		if err := t.Convert(item.(runtime.Object), result.(runtime.Object)); err != nil {
			return nil, err
		}
	}
	return out, nil
}

func (t *Table) convertObject(kind *Kind, from, to *Version, in runtime.Object) (runtime.Object, error) {
	in = in.DeepCopyObject()
	if from.Name == to.Name {
		return sameMemoryAs(to.Object, in), nil
	}
	c := &conversion{table: t, kind: kind, from: kind.version(from.Name), to: kind.version(to.Name), typed: true}
	// The metadata stays in Go, where its times keep their fractions of a second. Hooks see it without managedFields.
	metadata := *objectMeta(in)
	objectMeta(in).ManagedFields = nil
	out := c.to.Object.DeepCopyObject()
	err := recode(sameMemoryAs(c.from.Object, in), &c.object)
	if err == nil {
		err = c.run()
	}
	if err == nil && len(c.failures) > 0 {
		err = rejectionError{c.failures[0]}
	}
	if err == nil {
		err = recode(c.object, out)
	}
	if err != nil {
		return nil, c.wrap(err)
	}
	metadata.Annotations = objectMeta(out).Annotations
	*objectMeta(out) = metadata
	return sameMemoryAs(to.Object, out), nil
}

func objectMeta(object runtime.Object) *metav1.ObjectMeta {
	return object.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
}

// sameMemoryAs returns an object as the type of example. An internal version is generated from the same fields as
// the version that it is made from, so the two types have one layout. Kubernetes' own conversions rely on this too.
func sameMemoryAs(example, object runtime.Object) runtime.Object {
	memory := reflect.ValueOf(object).UnsafePointer()
	return reflect.NewAt(reflect.TypeOf(example).Elem(), memory).Interface().(runtime.Object)
}

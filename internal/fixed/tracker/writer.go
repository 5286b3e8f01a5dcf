package tracker

import (
	"maps"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/testing"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// writer is the tracker for the requests to an object, or to one of its subresources.
type writer struct {
	testing.ObjectTracker
	server      *Server
	subresource string
	// statusApart is set if only the status subresource writes the status, and writes nothing else.
	statusApart bool
}

// object is what the Go type of every kind implements.
type object interface {
	runtime.Object
	metav1.Object
}

func (w writer) Add(added runtime.Object) error { return w.server.Add(added) }

func (w writer) Create(
	gvr schema.GroupVersionResource, sent runtime.Object, namespace string, opts ...metav1.CreateOptions,
) error {
	result, _, err := w.write(gvr, sent, namespace, first(opts).FieldManager, nil)
	if err != nil {
		return err
	}
	return w.ObjectTracker.Create(gvr, result, namespace, opts...)
}

func (w writer) Update(
	gvr schema.GroupVersionResource, sent runtime.Object, namespace string, opts ...metav1.UpdateOptions,
) error {
	result, _, err := w.write(gvr, sent, namespace, first(opts).FieldManager, nil)
	if err != nil {
		return err
	}
	return w.ObjectTracker.Update(gvr, result, namespace, opts...)
}

func (w writer) Patch(
	gvr schema.GroupVersionResource, patched runtime.Object, namespace string, opts ...metav1.PatchOptions,
) error {
	return w.Update(gvr, patched, namespace, metav1.UpdateOptions{FieldManager: first(opts).FieldManager})
}

func (w writer) Apply(
	gvr schema.GroupVersionResource, applied runtime.Object, namespace string, opts ...metav1.PatchOptions,
) error {
	options := first(opts)
	force := w.server.Unmanaged || options.Force != nil && *options.Force
	result, exists, err := w.write(gvr, applied, namespace, options.FieldManager, &force)
	switch {
	case err != nil:
		return err
	case exists || w.subresource != "":
		return w.ObjectTracker.Update(gvr, result, namespace)
	}
	return w.ObjectTracker.Create(gvr, result, namespace)
}

func first[T any](options []T) (option T) {
	if len(options) > 0 {
		return options[0]
	}
	return option
}

// write returns the object to store, and whether one is stored already. force is nil for all but an apply.
func (w writer) write(
	gvr schema.GroupVersionResource, sent runtime.Object, namespace, manager string, force *bool,
) (runtime.Object, bool, error) {
	scheme, kind := w.server.scheme, w.server.resources[gvr].Kind
	wanted, isObject := sent.DeepCopyObject().(object)
	if !isObject || kind.Empty() {
		return sent, false, nil
	}
	live, err := w.Get(gvr, namespace, wanted.GetName())
	exists := err == nil
	if apierrors.IsNotFound(err) {
		live, err = scheme.New(kind)
	}
	if err != nil {
		return nil, false, err
	}
	if w.statusApart {
		if !exists && w.subresource != "" {
			return nil, false, apierrors.NewNotFound(gvr.GroupResource(), wanted.GetName())
		}
		wanted = w.keepApart(wanted, live)
	}
	if w.server.Unmanaged && force == nil {
		return wanted, exists, nil
	}
	fields, err := managedfields.NewDefaultFieldManager(
		w.server.converter, scheme, scheme, scheme, kind, kind.GroupVersion(), w.subresource, nil)
	if err != nil {
		return nil, false, err
	}
	wanted.GetObjectKind().SetGroupVersionKind(kind)
	live.GetObjectKind().SetGroupVersionKind(kind)
	if force == nil {
		result, err := fields.Update(live, wanted, manager)
		return result, exists, err
	}
	result, err := fields.Apply(live, wanted, manager, *force)
	if named, ok := result.(object); ok && w.server.Unmanaged {
		named.SetManagedFields(nil)
	}
	return result, exists, err
}

// keepApart returns the part of a write that counts: the status through that subresource, and all else otherwise.
func (w writer) keepApart(wanted object, live runtime.Object) object {
	isStatus := w.subresource == "status"
	if applied, isApply := wanted.(*unstructured.Unstructured); isApply {
		name := applied.GetName()
		maps.DeleteFunc(applied.Object, func(field string, _ any) bool { return (field == "status") != isStatus })
		applied.SetName(name)
		return applied
	}
	stored, ok := live.DeepCopyObject().(object)
	status := value.TypeReflectEntryOf(reflect.TypeOf(wanted).Elem()).Fields()["status"]
	if !ok || status == nil || reflect.TypeOf(stored) != reflect.TypeOf(wanted) {
		return wanted
	}
	to, from := wanted, stored
	if isStatus {
		to, from = stored, wanted
	}
	status.GetFrom(reflect.ValueOf(to).Elem()).Set(status.GetFrom(reflect.ValueOf(from).Elem()))
	return to
}

package fakeserver

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/testing"
)

// Tracker gives a test direct access to the objects. Its Create, Update and Patch store a whole object as Add does,
// with its status and whatever its resource version.
func (s *Server) Tracker() testing.ObjectTracker { return tracker{s} }

type tracker struct{ *Server }

func optional[T any](options []T) (first T) {
	if len(options) > 0 {
		first = options[0]
	}
	return first
}

func (t tracker) answer(action testing.Action) (runtime.Object, error) {
	_, result, err := t.React(action)
	return result, err
}

func (t tracker) Get(
	resource schema.GroupVersionResource, namespace, name string, options ...metav1.GetOptions,
) (runtime.Object, error) {
	return t.answer(testing.NewGetActionWithOptions(resource, namespace, name, optional(options)))
}

func (t tracker) List(
	resource schema.GroupVersionResource, kind schema.GroupVersionKind, namespace string, options ...metav1.ListOptions,
) (runtime.Object, error) {
	return t.answer(testing.NewListActionWithOptions(resource, kind, namespace, optional(options)))
}

func (t tracker) Watch(
	resource schema.GroupVersionResource, namespace string, options ...metav1.ListOptions,
) (watch.Interface, error) {
	_, events, err := t.ReactWatch(testing.NewWatchActionWithOptions(resource, namespace, optional(options)))
	return events, err
}

func (t tracker) Create(
	_ schema.GroupVersionResource, object runtime.Object, namespace string, _ ...metav1.CreateOptions,
) error {
	given, err := t.toUnstructured(object)
	if err != nil {
		return err
	}
	given.SetNamespace(cmp.Or(given.GetNamespace(), namespace))
	_, err = t.put(given, false)
	return err
}

func (t tracker) Update(
	resource schema.GroupVersionResource, object runtime.Object, namespace string, _ ...metav1.UpdateOptions,
) error {
	given, err := t.toUnstructured(object)
	if err != nil {
		return err
	}
	old, err := t.resource(resource, namespace).Get(context.Background(), given.GetName(), metav1.GetOptions{})
	if err != nil {
		return err
	}
	given.SetNamespace(old.GetNamespace())
	given.SetResourceVersion("")
	given.SetUID(cmp.Or(given.GetUID(), old.GetUID()))
	given.SetGeneration(cmp.Or(given.GetGeneration(), old.GetGeneration()))
	given.SetCreationTimestamp(old.GetCreationTimestamp())
	_, err = t.put(given, true)
	return err
}

func (t tracker) Patch(
	resource schema.GroupVersionResource, patched runtime.Object, namespace string, _ ...metav1.PatchOptions,
) error {
	return t.Update(resource, patched, namespace)
}

func (t tracker) Apply(
	resource schema.GroupVersionResource, applied runtime.Object, namespace string, options ...metav1.PatchOptions,
) error {
	accessor, err := meta.Accessor(applied)
	if err != nil {
		return err
	}
	patch, err := utiljson.Marshal(applied)
	if err != nil {
		return err
	}
	_, err = t.answer(testing.NewPatchActionWithOptions(
		resource, namespace, accessor.GetName(), types.ApplyPatchType, patch, optional(options)))
	return err
}

func (t tracker) Delete(
	resource schema.GroupVersionResource, namespace, name string, options ...metav1.DeleteOptions,
) error {
	_, err := t.answer(testing.NewDeleteActionWithOptions(resource, namespace, name, optional(options)))
	return err
}

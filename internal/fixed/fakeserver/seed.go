package fakeserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/managedfields"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// seed is an object that a test puts in place. It is created like any other, and gets back what a client cannot set
// just before it is stored.
type seed struct {
	kind            *kind
	given           *unstructured.Unstructured
	resourceVersion uint64
	// replaces is set if the object takes the place of one that exists.
	replaces bool
}

type seedKey struct{}

// seedOf returns the seed that a request creates, or nil.
func seedOf(ctx context.Context) *seed {
	found, _ := ctx.Value(seedKey{}).(*seed)
	return found
}

// Add stores an object, or the items of a list. The object is defaulted and must be valid, but it keeps its status and
// the metadata that only a server sets. If it has no resource version, it is given the stored one, so that it can be
// sent as an update.
func (s *Server) Add(object runtime.Object) error {
	if meta.IsListType(object) {
		return meta.EachListItem(object, s.Add)
	}
	accessor, err := meta.Accessor(object)
	if err != nil {
		return err
	}
	given, err := s.toUnstructured(object)
	if err != nil {
		return err
	}
	stored, err := s.put(given, false)
	if err != nil {
		return fmt.Errorf("cannot add the %s %q: %w", given.GetKind(), given.GetName(), err)
	}
	if accessor.GetResourceVersion() == "" {
		accessor.SetResourceVersion(stored.GetResourceVersion())
	}
	return nil
}

// toUnstructured copies an object as a client sends it.
func (s *Server) toUnstructured(object runtime.Object) (*unstructured.Unstructured, error) {
	content, err := writepath.ToObject(object)
	if err != nil {
		return nil, err
	}
	kind, err := s.KindOf(object)
	sent := &unstructured.Unstructured{Object: content}
	sent.SetGroupVersionKind(kind)
	return sent, err
}

func (s *Server) put(given *unstructured.Unstructured, replaces bool) (*unstructured.Unstructured, error) {
	kind := given.GroupVersionKind()
	mapping, err := s.api.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return nil, err
	}
	planted := &seed{kind: s.api.kinds[kind.GroupKind()], given: given, replaces: replaces}
	if planted.resourceVersion, err = versioner.ObjectResourceVersion(given); err != nil {
		return nil, fmt.Errorf("its resourceVersion is not a number: %w", err)
	}
	if planted.kind.Namespaced && given.GetNamespace() == "" {
		return nil, errors.New("it has no namespace")
	}
	if given.GetDeletionTimestamp() != nil && len(given.GetFinalizers()) == 0 {
		return nil, errors.New("it has a deletionTimestamp and no finalizer, so it would be gone")
	}
	if err := managedfields.ValidateManagedFields(given.GetManagedFields()); err != nil {
		return nil, fmt.Errorf("its managedFields are invalid: %w", err)
	}
	sent := given.DeepCopy()
	sent.SetResourceVersion("")
	sent.SetManagedFields(nil)
	ctx := context.WithValue(context.Background(), seedKey{}, planted)
	options := metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict}
	if s.hasZeroStatus(given) {
		delete(given.Object, "status")
	}
	return s.resource(mapping.Resource, given.GetNamespace()).Create(ctx, sent, options)
}

// hasZeroStatus reports whether an object has the status that its Go type encodes when nobody has set one.
func (s *Server) hasZeroStatus(object *unstructured.Unstructured) bool {
	zero, err := s.scheme.New(object.GroupVersionKind())
	if err != nil {
		return false
	}
	content, err := writepath.ToObject(zero)
	return err == nil && reflect.DeepEqual(content["status"], object.Object["status"])
}

// restore gives an object that is about to be stored the status and the metadata of the seed.
func (s *seed) restore(ctx context.Context, object *unstructured.Unstructured) error {
	object.SetUID(cmp.Or(s.given.GetUID(), object.GetUID()))
	object.SetGeneration(cmp.Or(s.given.GetGeneration(), object.GetGeneration()))
	object.SetCreationTimestamp(cmp.Or(s.given.GetCreationTimestamp(), object.GetCreationTimestamp()))
	if deleted := s.given.GetDeletionTimestamp(); deleted != nil {
		object.SetDeletionTimestamp(deleted)
		object.SetDeletionGracePeriodSeconds(cmp.Or(s.given.GetDeletionGracePeriodSeconds(), new(int64)))
	}
	if managed := s.given.GetManagedFields(); managed != nil {
		object.SetManagedFields(managed)
	}
	status := s.given.Object["status"]
	if status == nil {
		return nil
	}
	version, err := s.kind.set.Version(object.GroupVersionKind())
	if err != nil {
		return err
	}
	object.Object["status"] = status
	errs := version.Prune(object.Object)
	version.Default(object.Object)
	if errs = append(errs, version.Validate(ctx, object.Object)...); len(errs) > 0 {
		return apierrors.NewInvalid(s.kind.GroupKind(), object.GetName(), errs)
	}
	return nil
}

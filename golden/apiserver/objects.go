package apiserver

import (
	"cmp"
	"context"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
)

// Resource returns a client for objects of the same kind, version and namespace as object.
// The namespace is "default" if the kind needs one and object has none.
func (s *Server) Resource(object *unstructured.Unstructured) (dynamic.ResourceInterface, error) {
	kind := object.GroupVersionKind()
	s.lock.Lock()
	crd := s.installed[kind.GroupKind()]
	s.lock.Unlock()
	if crd == nil {
		return nil, fmt.Errorf("no CRD is installed for %s", kind)
	}
	resource := s.Dynamic.Resource(kind.GroupVersion().WithResource(crd.Spec.Names.Plural))
	if crd.Spec.Scope == apiextensionsv1.ClusterScoped {
		return resource, nil
	}
	return resource.Namespace(cmp.Or(object.GetNamespace(), metav1.NamespaceDefault)), nil
}

// Create creates an object as kubectl does, which refuses unknown fields, and returns what the server stored.
func (s *Server) Create(ctx context.Context, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.create(ctx, object, nil)
}

// DryRun is Create without storing anything.
func (s *Server) DryRun(ctx context.Context, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	return s.create(ctx, object, []string{metav1.DryRunAll})
}

func (s *Server) create(
	ctx context.Context, object *unstructured.Unstructured, dryRun []string,
) (*unstructured.Unstructured, error) {
	resource, err := s.Resource(object)
	if err != nil {
		return nil, err
	}
	options := metav1.CreateOptions{FieldValidation: metav1.FieldValidationStrict, DryRun: dryRun}
	return resource.Create(ctx, object, options)
}

// Update replaces an object, which must have its resourceVersion, and refuses unknown fields.
func (s *Server) Update(
	ctx context.Context, object *unstructured.Unstructured, subresource ...string,
) (*unstructured.Unstructured, error) {
	resource, err := s.Resource(object)
	if err != nil {
		return nil, err
	}
	options := metav1.UpdateOptions{FieldValidation: metav1.FieldValidationStrict}
	return resource.Update(ctx, object, options, subresource...)
}

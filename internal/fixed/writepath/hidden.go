package writepath

import (
	"cmp"
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// ValidateConverted returns the errors of a write that was made through another version, for the conversion
// webhook's admission. The version need not be served. old is nil for a create.
func (k *Kinds) ValidateConverted(ctx context.Context, object, old Object, subresource string) field.ErrorList {
	version, err := k.Version((&unstructured.Unstructured{Object: object}).GroupVersionKind())
	if err != nil {
		return refuse(OriginRequest, field.NewPath("apiVersion"), "%v", err)
	}
	return version.ValidateConverted(ctx, object, old, subresource)
}

// ValidateConverted is [Kinds.ValidateConverted] for an object of this version.
func (v *Version) ValidateConverted(ctx context.Context, object, old Object, subresource string) field.ErrorList {
	// Admission ignores some errors, so none of them may keep a rule from running.
	v = v.WithAllRules()
	// The request's own version checks the metadata. Rules can read only these two names.
	meta := metaOf(object)
	metadata := Object{"name": cmp.Or(meta.GetName(), meta.GetGenerateName()+generatedSuffix), "resourceVersion": "1"}
	if prefix := meta.GetGenerateName(); prefix != "" {
		metadata["generateName"] = prefix
	}
	if v.resource.namespaced() {
		metadata["namespace"] = metav1.NamespaceDefault
	}
	prepared := func(object Object) Object {
		object = runtime.DeepCopyJSON(withoutMetadata(object))
		object["metadata"] = metadata
		v.Default(object)
		return object
	}
	switch {
	case old == nil:
		return v.Validate(ctx, prepared(object))
	case subresource == "status":
		return v.ValidateStatusUpdate(ctx, prepared(object), prepared(old))
	}
	return v.ValidateUpdate(ctx, prepared(object), prepared(old))
}

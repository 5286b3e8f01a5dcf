package writepath

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
func (v *Version) ValidateConverted(ctx context.Context, object, old Object, subresource string) (errs field.ErrorList) {
	// Admission ignores some errors, so none of them may keep a rule from running.
	switch v = v.WithAllRules(); {
	case old == nil:
		_, errs = v.Create(ctx, object)
	case subresource == "status":
		_, errs = v.UpdateStatus(ctx, object, old)
	default:
		_, errs = v.Update(ctx, object, old)
	}
	// The API server prunes a converted object, and refuses nothing for that.
	return slices.DeleteFunc(errs, func(err *field.Error) bool { return err.Origin == OriginUnknownField })
}

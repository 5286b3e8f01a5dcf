package server

import (
	"context"
	"errors"
	"path"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// VersionOf returns the version in an object's apiVersion.
func VersionOf(object jsonval.Object) string {
	return path.Base(jsonval.Get[string](object, "apiVersion"))
}

// Read returns an object as a client of another version gets it, by way of the storage version.
// table is that of the generated webhook, or nil.
func (v *Validator) Read(object jsonval.Object, to string, table *converter.Table) (jsonval.Object, error) {
	if conversion := v.crd.Spec.Conversion; table == nil && conversion != nil && conversion.Strategy == "Webhook" {
		return nil, errors.New("only the conversion webhook can convert it")
	}
	storage := to
	for _, declared := range v.crd.Spec.Versions {
		if declared.Storage {
			storage = declared.Name
		}
	}
	object, err := writepath.ToObject(object)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{storage, to} {
		compiled, err := v.resource().Version(name)
		if err == nil && table != nil {
			from := (&unstructured.Unstructured{Object: object}).GroupVersionKind()
			object, err = table.ConvertUnstructured(object, from, name)
		}
		if err != nil {
			return nil, err
		}
		object["apiVersion"] = v.crd.Spec.Group + "/" + name
		// The server fills in defaults when it decodes from storage, and not after it has converted.
		if compiled.Prune(object); name == storage {
			compiled.Default(object)
		}
	}
	return object, nil
}

// Admit puts an accepted write through the admission step of the generated webhook. old is nil for a creation.
func (v *Validator) Admit(result Result, old jsonval.Object, subresource string, table *converter.Table) Result {
	write := converter.Write{Object: result.Stored, Old: old, Subresource: subresource}
	admitted, err := table.Admit(context.Background(), write, v.validateView)
	unstructured.RemoveNestedField(admitted, "metadata", "managedFields")
	result.Stored = admitted
	if refusal, ok := errors.AsType[*apierrors.StatusError](err); ok && refusal.ErrStatus.Details != nil {
		for _, cause := range refusal.ErrStatus.Details.Causes {
			problem := Problem{Code: InvalidResource, Path: cause.Field, Message: cause.Field + ": " + cause.Message}
			result.Problems = append(result.Problems, problem)
		}
	} else if err != nil {
		result.Problems = []Problem{{Code: InvalidResource, Message: err.Error()}}
	}
	return result
}

// validateView is a converter.Validator.
func (v *Validator) validateView(ctx context.Context, object, old map[string]any, subresource string) field.ErrorList {
	compiled, err := v.resource().Version(VersionOf(object))
	if err != nil {
		// The gates leave this version out.
		return nil
	}
	return compiled.ValidateConverted(ctx, object, old, subresource)
}

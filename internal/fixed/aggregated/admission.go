package aggregated

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
)

// Conversion has the methods of a conversion package's table. It is zero for a kind whose versions differ only in name.
type Conversion struct {
	Convert func(object map[string]any, from schema.GroupVersionKind, to string) (map[string]any, error)
	Admit   func(context.Context, Write) (map[string]any, error)
}

// Write is the converter's type of that name. That package is only generated for an API with conversions.
type Write struct {
	Object, Old               map[string]any
	Subresource, FieldManager string
}

// hiddenFields keeps a write through one version from losing or forging the fields that only another version has.
// It is an admission plugin, so that it holds for any storage.
type hiddenFields struct{ api *API }

func (hiddenFields) Handles(operation admission.Operation) bool {
	return operation == admission.Create || operation == admission.Update
}

func (h hiddenFields) Admit(ctx context.Context, request admission.Attributes, _ admission.ObjectInterfaces) error {
	object, isJSON := request.GetObject().(*unstructured.Unstructured)
	admit := h.api.Kinds[request.GetKind().GroupKind()].Admit
	// The strategy refuses an object of another kind or version.
	if !isJSON || admit == nil || object.GroupVersionKind() != request.GetKind() {
		return nil
	}
	write := Write{Object: object.Object, Subresource: request.GetSubresource()}
	if old, isUpdate := request.GetOldObject().(*unstructured.Unstructured); isUpdate {
		write.Old = old.Object
	}
	switch options := request.GetOperationOptions().(type) {
	case *metav1.CreateOptions:
		write.FieldManager = options.FieldManager
	case *metav1.UpdateOptions:
		write.FieldManager = options.FieldManager
	}
	admitted, err := admit(ctx, write)
	if err == nil {
		object.Object = admitted
	}
	return err
}

package fakeserver

import (
	"context"
	"maps"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/admission"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// Write is a create, where Old is nil, or an update.
type Write struct {
	Object, Old               writepath.Object
	Subresource, FieldManager string
}

// Validator validates a write in any version.
type Validator = func(ctx context.Context, object, old writepath.Object, subresource string) field.ErrorList

// hiddenFields is the admission of the generated conversion webhook.
type hiddenFields struct{ api *API }

func (hiddenFields) Handles(operation admission.Operation) bool {
	return operation == admission.Create || operation == admission.Update
}

func (h hiddenFields) Admit(ctx context.Context, attributes admission.Attributes, _ admission.ObjectInterfaces) error {
	// The object of the scale subresource is of another kind.
	k := h.api.kinds[attributes.GetKind().GroupKind()]
	object, isWrite := attributes.GetObject().(*unstructured.Unstructured)
	if k == nil || k.conversion == nil || !isWrite {
		return nil
	}
	if hasWebhook, err := k.hasWebhook(); !hasWebhook {
		return err
	}
	write := Write{Object: object.Object, Subresource: attributes.GetSubresource()}
	switch options := attributes.GetOperationOptions().(type) {
	case *metav1.CreateOptions:
		write.FieldManager = options.FieldManager
	case *metav1.UpdateOptions:
		write.FieldManager = options.FieldManager
		old := attributes.GetOldObject().(*unstructured.Unstructured)
		if write.Old = old.Object; reflect.DeepEqual(admittedPart(object), admittedPart(old)) {
			return nil
		}
	}
	admitted, err := k.conversion.Admit(ctx, write, k.set.ValidateConverted)
	if err == nil {
		object.Object = admitted
	}
	return err
}

// admittedPart returns the fields and the annotations. A cluster does not show the webhook a change to anything else.
func admittedPart(object *unstructured.Unstructured) writepath.Object {
	part := maps.Clone(object.Object)
	part["metadata"] = object.GetAnnotations()
	return part
}

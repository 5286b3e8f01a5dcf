package openapi

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// Typed decodes a CRD as the API's own type, with the server's defaults.
func Typed(object jsonval.Object) (*apiextensionsv1.CustomResourceDefinition, error) {
	c, err := DecodeCRD(object)
	if err != nil {
		return nil, err
	}
	return c.V1(), nil
}

// Stored returns what is left of a CRD after the server has decoded it.
func Stored(object jsonval.Object) (jsonval.Object, error) {
	typed, err := Typed(object)
	if err != nil {
		return nil, err
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
}

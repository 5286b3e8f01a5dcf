// Package server runs the API server's own code without a server. It takes a CRD or a custom resource, and gives
// the errors that the server would return.
//
// A custom resource goes through package writepath, as it does in generated code, and its errors become problems
// with a code and a hint. Tests in the golden module check that a real server gives the same results.
package server

import (
	"context"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdvalidation "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Prepare builds the CEL environment ahead of the first validation. That takes as long as reading a small spec.
var Prepare = sync.OnceFunc(func() { environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion()) })

// ValidateCRD returns the API server's errors for a new CRD. The second result is for a CRD that it cannot read.
// The errors are cached by the content of the CRD.
func ValidateCRD(crd *openapi.CRD) (field.ErrorList, error) {
	validate := func() (field.ErrorList, error) { return validateCRD(crd) }
	return cached(validate, "ValidateCRD", crd.Digest())
}

func validateCRD(crd *openapi.CRD) (field.ErrorList, error) {
	internal := &apiextensions.CustomResourceDefinition{}
	err := apiextensionsv1.Convert_v1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(
		crd.V1(), internal, nil)
	if err != nil {
		return nil, err
	}
	return crdvalidation.ValidateCustomResourceDefinition(context.Background(), internal), nil
}

package resources

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/server"
)

// Former names, until their callers use package server.
type (
	Validator = server.Validator
	Verdict   = server.Result
	Problem   = server.Problem
	Schema    = server.Schema
)

// Former names of codes.
var (
	BrokenRule = server.BrokenRule
	NotJudged  = NotValidated
)

// Manifests is the former Validate.
func Manifests(crds []*model.CRD, batch Batch, diags *diag.List) (Outcome, error) {
	return Validate(crds, batch, diags), nil
}

// New is the former server.NewValidator.
func New(typed *apiextensionsv1.CustomResourceDefinition) *Validator {
	object, err := runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
	if err != nil {
		panic(err)
	}
	crd, err := openapi.DecodeCRD(object)
	if err != nil {
		panic(err)
	}
	return server.NewValidator(crd)
}

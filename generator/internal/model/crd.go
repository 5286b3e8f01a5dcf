package model

import (
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// CRD is the CustomResourceDefinition of a resource. Its schemas share subtrees, so it must not be changed.
type CRD struct {
	*openapi.CRD
	Resource *Resource
	// Object is the untyped form, for code that does not read the typed one yet.
	Object jsonval.Object
}

// FileName is the name that controller-gen gives the CRD's file.
func (c *CRD) FileName() string { return c.Resource.Group + "_" + c.Resource.Plural + ".yaml" }

// SchemaJSON is the untyped form of a version's schema, for code that does not read Schemas yet.
func (c *CRD) SchemaJSON(version string) jsonval.Object {
	for _, item := range jsonval.Get[[]any](c.Object, "spec", "versions") {
		if jsonval.Get[string](item, "name") == version {
			return jsonval.Get[jsonval.Object](item, "schema", "openAPIV3Schema")
		}
	}
	return nil
}

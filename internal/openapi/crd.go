package openapi

import (
	"fmt"
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// CRD is a CustomResourceDefinition whose schemas are held apart, as Schema.
type CRD struct {
	// CustomResourceDefinition has all but the schemas: the Schema field of each of its versions is nil.
	apiextensionsv1.CustomResourceDefinition
	// Schemas has the schema of each version, by the version's name.
	Schemas map[string]*Schema
}

// DecodeCRD reads a CRD from decoded JSON. It applies no defaults.
func DecodeCRD(object jsonval.Object) (*CRD, error) {
	c := &CRD{Schemas: map[string]*Schema{}}
	shell, spec := maps.Clone(object), maps.Clone(jsonval.Get[jsonval.Object](object, "spec"))
	if versions := jsonval.Get[[]any](spec, "versions"); len(versions) > 0 {
		withoutSchemas := make([]any, len(versions))
		for i, item := range versions {
			version := maps.Clone(jsonval.Get[jsonval.Object](item))
			if err := c.decodeSchemaOf(version); err != nil {
				return nil, err
			}
			delete(version, "schema")
			withoutSchemas[i] = version
		}
		spec["versions"], shell["spec"] = withoutSchemas, spec
	}
	var err error
	if c.CustomResourceDefinition, err = decodeStruct[apiextensionsv1.CustomResourceDefinition](shell); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *CRD) decodeSchemaOf(version jsonval.Object) (err error) {
	name := jsonval.Get[string](version, "name")
	if schema := jsonval.Get[jsonval.Object](version, "schema", "openAPIV3Schema"); schema != nil {
		if c.Schemas[name], err = DecodeSchema(schema); err != nil {
			return fmt.Errorf("the schema of %s: %w", name, err)
		}
	}
	return nil
}

// JSON returns the CRD as it stands in a file, without status.
func (c *CRD) JSON() jsonval.Object { return new(Encoder).CRD(c) }

// CRD returns a CRD as it stands in a file, without status.
func (e *Encoder) CRD(c *CRD) jsonval.Object {
	object := encodeStruct(&c.CustomResourceDefinition)
	delete(object, "status")
	for i, item := range jsonval.Get[[]any](object, "spec", "versions") {
		if schema := c.Schemas[c.Spec.Versions[i].Name]; schema != nil {
			jsonval.Get[jsonval.Object](item)["schema"] = jsonval.Object{"openAPIV3Schema": e.Schema(schema)}
		}
	}
	return object
}

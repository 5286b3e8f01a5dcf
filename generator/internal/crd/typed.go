package crd

import (
	"fmt"
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kindsmith/kindsmith/generator/internal/jsonval"
)

// Typed returns a CRD as the API's own type, with the server's defaults.
func Typed(object jsonval.Object) (*apiextensionsv1.CustomResourceDefinition, error) {
	// Schemas are converted apart: JSON decoding reads a nested one again for every list and map around it.
	shell, spec := maps.Clone(object), maps.Clone(jsonval.Get[jsonval.Object](object, "spec"))
	versions := jsonval.Get[[]any](spec, "versions")
	if len(versions) > 0 {
		bare := make([]any, len(versions))
		for i, item := range versions {
			entry := maps.Clone(jsonval.Get[jsonval.Object](item))
			delete(entry, "schema")
			bare[i] = entry
		}
		spec["versions"], shell["spec"] = bare, spec
	}
	typed := &apiextensionsv1.CustomResourceDefinition{}
	if err := decode(shell, typed); err != nil {
		return nil, err
	}
	for i, item := range versions {
		if schema := jsonval.Get[jsonval.Object](item, "schema", "openAPIV3Schema"); schema != nil {
			props := &apiextensionsv1.JSONSchemaProps{}
			if err := typedSchema(schema, props); err != nil {
				return nil, err
			}
			typed.Spec.Versions[i].Schema = &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: props}
		}
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(typed)
	return typed, nil
}

// Stored returns what is left of a CRD after the server has decoded it.
func Stored(object jsonval.Object) (jsonval.Object, error) {
	typed, err := Typed(object)
	if err != nil {
		return nil, err
	}
	return runtime.DefaultUnstructuredConverter.ToUnstructured(typed)
}

// decode tells upper from lower case in keys, as the server does and encoding/json does not.
func decode[T any](object jsonval.Object, into *T) error {
	data, err := json.Marshal(object)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func typedSchema(schema jsonval.Object, props *apiextensionsv1.JSONSchemaProps) error {
	var rest jsonval.Object
	for key, value := range schema {
		var err error
		text, isText := value.(string)
		object, isObject := value.(jsonval.Object)
		switch {
		case key == "type" && isText:
			props.Type = text
		case key == "description" && isText:
			props.Description = text
		case key == "format" && isText:
			props.Format = text
		case key == "properties" && isObject:
			props.Properties, err = typedProperties(object)
		case key == "items" && isObject:
			props.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &apiextensionsv1.JSONSchemaProps{}}
			err = typedSchema(object, props.Items.Schema)
		case key == "additionalProperties" && isObject:
			props.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: &apiextensionsv1.JSONSchemaProps{}}
			err = typedSchema(object, props.AdditionalProperties.Schema)
		case rest == nil:
			rest = jsonval.Object{key: value}
		default:
			rest[key] = value
		}
		if err != nil {
			return err
		}
	}
	if rest == nil {
		return nil
	}
	return decode(rest, props)
}

func typedProperties(object jsonval.Object) (map[string]apiextensionsv1.JSONSchemaProps, error) {
	properties := make(map[string]apiextensionsv1.JSONSchemaProps, len(object))
	var props apiextensionsv1.JSONSchemaProps
	for name, value := range object {
		schema, isObject := value.(jsonval.Object)
		if !isObject && value != nil {
			return nil, fmt.Errorf("the schema of the property %q is not an object", name)
		}
		props = apiextensionsv1.JSONSchemaProps{}
		if err := typedSchema(schema, &props); err != nil {
			return nil, err
		}
		properties[name] = props
	}
	return properties, nil
}

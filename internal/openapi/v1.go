package openapi

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// V1 returns the CRD as the API's own type, with the server's defaults.
func (c *CRD) V1() *apiextensionsv1.CustomResourceDefinition {
	typed := c.DeepCopy()
	for i, version := range typed.Spec.Versions {
		if schema := c.Schemas[version.Name]; schema != nil {
			typed.Spec.Versions[i].Schema = &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: schema.V1()}
		}
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(typed)
	return typed
}

// V1 returns the schema as the API's own type, or nil for nil. Bounds become float64, as on the server.
func (s *Schema) V1() *apiextensionsv1.JSONSchemaProps {
	if s == nil {
		return nil
	}
	return new(s.props())
}

func (s *Schema) props() apiextensionsv1.JSONSchemaProps {
	props := apiextensionsv1.JSONSchemaProps{
		Type: s.Type, Format: s.Format, Title: s.Title, Description: s.Description, ExternalDocs: s.ExternalDocs,
		Nullable: s.Nullable, Default: rawJSON(s.Default), Example: rawJSON(s.Example),
		Minimum: float(s.Minimum), Maximum: float(s.Maximum), MultipleOf: float(s.MultipleOf),
		ExclusiveMinimum: s.ExclusiveMinimum, ExclusiveMaximum: s.ExclusiveMaximum,
		MinLength: s.MinLength, MaxLength: s.MaxLength, Pattern: s.Pattern,
		MinItems: s.MinItems, MaxItems: s.MaxItems, UniqueItems: s.UniqueItems,
		XListType: nonZero(s.ListType), XListMapKeys: s.ListMapKeys,
		Required: s.Required, MinProperties: s.MinProperties, MaxProperties: s.MaxProperties,
		XMapType: nonZero(s.MapType), XPreserveUnknownFields: nonZero(s.PreserveUnknown),
		XEmbeddedResource: s.EmbeddedResource, XIntOrString: s.IntOrString,
		AllOf: propsList(s.AllOf), AnyOf: propsList(s.AnyOf), OneOf: propsList(s.OneOf), Not: s.Not.V1(),
		XValidations: s.Rules,
	}
	for _, value := range s.Enum {
		var item apiextensionsv1.JSON
		if value != nil {
			item = *rawJSON(value)
		}
		props.Enum = append(props.Enum, item)
	}
	if s.Items != nil {
		props.Items = &apiextensionsv1.JSONSchemaPropsOrArray{Schema: s.Items.V1()}
	}
	if s.AllowsAdditional != nil {
		props.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: *s.AllowsAdditional}
	} else if s.AdditionalProperties != nil {
		values := s.AdditionalProperties.V1()
		props.AdditionalProperties = &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: values}
	}
	if s.Properties != nil {
		props.Properties = make(map[string]apiextensionsv1.JSONSchemaProps, len(s.Properties))
		for name, property := range s.Properties {
			props.Properties[name] = property.props()
		}
	}
	return props
}

func propsList(schemas []*Schema) []apiextensionsv1.JSONSchemaProps {
	var list []apiextensionsv1.JSONSchemaProps
	for _, s := range schemas {
		list = append(list, s.props())
	}
	return list
}

func rawJSON(value any) *apiextensionsv1.JSON {
	if value == nil {
		return nil
	}
	return &apiextensionsv1.JSON{Raw: []byte(jsonval.Text(value))}
}

func float(n *Number) *float64 {
	if n == nil {
		return nil
	}
	return new(n.Float64())
}

func nonZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return new(value)
}

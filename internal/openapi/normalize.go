package openapi

import (
	"cmp"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Normalize returns the CRD's name, labels, annotations and spec in the one form that equal CRDs share: with the
// server's defaults, without what is false or empty, and sorted where order means nothing.
func (c *CRD) Normalize() *CRD {
	normal := &CRD{Schemas: make(map[string]*Schema, len(c.Schemas))}
	normal.ObjectMeta = metav1.ObjectMeta{Name: c.Name, Labels: c.Labels, Annotations: maps.Clone(c.Annotations)}
	delete(normal.Annotations, "controller-gen.kubebuilder.io/version")

	normal.Spec = *c.Spec.DeepCopy()
	conversion := normal.Spec.Conversion
	if conversion != nil && conversion.Strategy == "" && conversion.Webhook == nil {
		normal.Spec.Conversion = nil
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(&normal.CustomResourceDefinition)
	normal.Status = apiextensionsv1.CustomResourceDefinitionStatus{}
	if webhook := normal.Spec.Conversion.Webhook; webhook != nil && webhook.ClientConfig != nil {
		if service := webhook.ClientConfig.Service; service != nil {
			service.Path = unlessZero(service.Path)
		}
	}

	for i := range normal.Spec.Versions {
		version := &normal.Spec.Versions[i]
		version.Subresources = unlessZero(version.Subresources)
		version.DeprecationWarning = unlessZero(version.DeprecationWarning)
		if version.Subresources != nil && version.Subresources.Scale != nil {
			version.Subresources.Scale.LabelSelectorPath = unlessZero(version.Subresources.Scale.LabelSelectorPath)
		}
	}
	slices.SortStableFunc(normal.Spec.Versions, func(a, b apiextensionsv1.CustomResourceDefinitionVersion) int {
		return cmp.Compare(a.Name, b.Name)
	})
	for version, schema := range c.Schemas {
		normal.Schemas[version] = withoutStandardProperties(schema.Normalize())
	}
	return normal
}

// withoutStandardProperties drops what a normalized root schema says of every object anyway.
func withoutStandardProperties(root *Schema) *Schema {
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		if root.Properties[name] == nil {
			continue
		}
		property := root.Properties[name].Clone()
		property.Description = ""
		root.Properties[name] = property
		if property.Type != "" && len(property.JSON()) == 1 {
			delete(root.Properties, name)
		}
	}
	if len(root.Properties) == 0 {
		root.Properties = nil
	}
	return root
}

// Normalize returns the schema in the one form that equal schemas share.
func (s *Schema) Normalize() *Schema {
	return s.Transform(func(node *Schema) {
		node.Required = slices.Compact(slices.Sorted(slices.Values(node.Required)))
		node.Enum, node.ListMapKeys = unlessEmpty(node.Enum), unlessEmpty(node.ListMapKeys)
		node.AllOf, node.AnyOf, node.OneOf = unlessEmpty(node.AllOf), unlessEmpty(node.AnyOf), unlessEmpty(node.OneOf)
		node.ExternalDocs = unlessZero(node.ExternalDocs)
		if len(node.Properties) == 0 {
			node.Properties = nil
		}
		node.Rules = slices.Clone(unlessEmpty(node.Rules))
		for i, rule := range node.Rules {
			node.Rules[i].Reason = unlessZero(rule.Reason)
			node.Rules[i].OptionalOldSelf = unlessZero(rule.OptionalOldSelf)
		}
	})
}

func unlessEmpty[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return items
}

func unlessZero[T comparable](value *T) *T {
	if value == nil {
		return nil
	}
	return nonZero(*value)
}

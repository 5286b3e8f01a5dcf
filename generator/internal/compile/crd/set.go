package crd

import (
	"maps"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
)

// ForSet returns a valid CRD as a set has it. Nothing that a set changes can make it invalid.
func ForSet(definition *model.CRD, set *model.CRDSet) *model.CRD {
	changed := *definition.CRD
	changed.Labels, changed.Annotations = joined(changed.Labels, set.Labels), joined(changed.Annotations, set.Annotations)
	if set.NoDescriptions {
		changed.Schemas = map[string]*openapi.Schema{}
		for version, schema := range definition.Schemas {
			changed.Schemas[version] = schema.Transform(func(s *openapi.Schema) { s.Description = "" })
		}
	}
	return &model.CRD{CRD: &changed, Resource: definition.Resource, Target: definition.Target}
}

func joined(own, more map[string]string) map[string]string {
	if len(more) == 0 {
		return own
	}
	all := map[string]string{}
	maps.Copy(all, own)
	maps.Copy(all, more)
	return all
}

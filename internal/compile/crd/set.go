package crd

import (
	"cmp"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctcrd "sigs.k8s.io/controller-tools/pkg/crd"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

// ForSet returns a valid CRD as a set has it. Only a set's conversion block, or a rule that reads embedded metadata,
// can make it invalid: see CheckSet.
func ForSet(definition *model.CRD, set *model.CRDSet) *model.CRD {
	changed := *definition.CRD
	changed.Labels = joined(changed.Labels, set.Labels)
	changed.Annotations = joined(changed.Annotations, set.Annotations)
	if set.Conversions != nil {
		kind, group := definition.Resource.Kind, definition.Resource.Group
		changed.Spec.Conversion = cmp.Or(set.Conversions[kind+"."+group], set.Conversions[kind])
	}
	if set.NoDescriptions || set.MaxDescriptionLength > 0 || set.NoEmbeddedMetadata {
		changed.Schemas = map[string]*openapi.Schema{}
		for version, schema := range definition.Schemas {
			changed.Schemas[version] = schema.Transform(func(s *openapi.Schema) { slim(s, set) })
		}
	}
	return &model.CRD{CRD: &changed, Resource: definition.Resource, Target: definition.Target}
}

// embeddedMetadata lists the properties that a nested ObjectMeta has.
var embeddedMetadata = []string{"annotations", "finalizers", "labels", "name", "namespace"}

func slim(s *openapi.Schema, set *model.CRDSet) {
	if set.NoDescriptions {
		s.Description = ""
	} else if limit := set.MaxDescriptionLength; limit > 0 && len(s.Description) > limit {
		cut := apiextensionsv1.JSONSchemaProps{Description: s.Description}
		ctcrd.TruncateDescription(&cut, limit)
		s.Description = cut.Description
	}
	if set.NoEmbeddedMetadata && slices.Equal(s.PropertyNames(), embeddedMetadata) {
		s.Properties = nil
	}
}

// CheckSet reports what the server refuses of the changes that a set makes to its CRDs.
func CheckSet(set *model.CRDSet, diags *diag.List) {
	errs := slices.Concat(parallel.Map(set.CRDs, func(definition *model.CRD) field.ErrorList {
		if !set.NoEmbeddedMetadata && (set.Conversions == nil || definition.Spec.Conversion == nil) {
			return nil
		}
		// The server has read the CRD before, and a set's conversion block is decoded when the spec is resolved.
		errs, _ := server.ValidateCRD(definition.CRD)
		return errs
	})...)
	if len(errs) > 0 {
		diags.Errorf(set.Pos, diag.CRDRefused,
			"the server refuses a CRD of this set: %s: %s", errs[0].Field, describe(errs[0])).
			WithHint("look at the set's `conversion` and `embeddedMetadata`")
	}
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

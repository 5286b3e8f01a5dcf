package writepath

import (
	"context"
	"maps"
	"math"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celmodel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/api/equality"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"
)

var metadataPath = field.NewPath("metadata")

// metaOf gives access to the metadata of an object, in place.
func metaOf(object Object) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: object}
}

// PrepareForCreate sets the first generation, and drops a status that only the subresource may write.
func (v *Version) PrepareForCreate(object Object) {
	if v.HasStatus() {
		delete(object, "status")
	}
	metaOf(object).SetGeneration(1)
}

// PrepareForUpdate keeps a status that only the subresource may write, and counts the generation up if more than the
// metadata has changed.
func (v *Version) PrepareForUpdate(object, old Object) {
	if v.HasStatus() {
		copyStatus(object, old)
	}
	generation := metaOf(old).GetGeneration()
	if !equality.Semantic.DeepEqual(withoutMetadata(object), withoutMetadata(old)) {
		generation++
	}
	metaOf(object).SetGeneration(generation)
}

// PrepareForStatusUpdate takes all from the old object, apart from the status and the managed fields.
func (v *Version) PrepareForStatusUpdate(object, old Object) {
	kept := runtime.DeepCopyJSON(old)
	copyStatus(kept, object)
	metaOf(kept).SetManagedFields(metaOf(object).GetManagedFields())
	clear(object)
	maps.Copy(object, kept)
}

// Validate validates a new object that has been pruned, defaulted and prepared.
func (v *Version) Validate(ctx context.Context, object Object) field.ErrorList {
	errs := v.validateMeta(object, metavalidation.NameIsDNSSubdomain)
	errs = append(errs, validation.ValidateCustomResource(nil, object, v.validator())...)
	errs = append(errs, v.validateScale(object)...)
	errs = append(errs, v.validateEmbedded(ctx, object, false)...)
	errs = append(errs, v.validateLists(object, nil)...)
	return v.withRules(ctx, errs, object, nil)
}

// ValidateUpdate is Validate for an object that replaces old, with transition rules and ratcheting.
func (v *Version) ValidateUpdate(ctx context.Context, object, old Object) field.ErrorList {
	return v.validateUpdate(ctx, object, old, v.validateSchemaUpdate(object, old))
}

func (v *Version) validateSchemaUpdate(object, old Object) field.ErrorList {
	correlated := v.correlate(object, old, v.resource.options.NoRatcheting)
	return validation.ValidateCustomResourceUpdate(nil, object, old, v.validator(), validation.WithRatcheting(correlated))
}

// validateUpdate adds all other errors of an update to those of the OpenAPI schema.
func (v *Version) validateUpdate(ctx context.Context, object, old Object, ofSchema field.ErrorList) field.ErrorList {
	correlated := v.correlate(object, old, v.resource.options.NoRatcheting)
	errs := metavalidation.ValidateObjectMetaAccessorUpdate(metaOf(object), metaOf(old), metadataPath)
	errs = append(errs, v.validateMeta(object, anyName)...)
	errs = append(errs, ofSchema...)
	errs = append(errs, v.validateScale(object)...)
	errs = append(errs, v.validateEmbedded(ctx, object, false)...)
	errs = append(errs, v.validateLists(object, old)...)
	return v.withRules(ctx, errs, object, old, cel.WithRatcheting(correlated))
}

// ValidateStatusUpdate is ValidateUpdate for the status subresource.
func (v *Version) ValidateStatusUpdate(ctx context.Context, object, old Object) field.ErrorList {
	correlated := v.correlate(object, old, v.resource.options.NoStatusRatcheting)
	var errs field.ErrorList
	if status, ok := object["status"]; ok {
		if schema := v.Property("status"); schema != nil {
			ratcheted, _ := correlated.OldValue.(Object)
			errs = validation.ValidateCustomResourceUpdate(field.NewPath("status"), status, ratcheted["status"],
				schema.validator(), validation.WithRatcheting(correlated.Key("status")))
		}
	}
	errs = append(errs, v.validateScaleStatus(object)...)
	errs = append(errs, v.validateLists(object, old)...)
	return v.withRules(ctx, errs, object, old, cel.WithRatcheting(correlated))
}

func copyStatus(to, from Object) {
	delete(to, "status")
	if status, ok := from["status"]; ok {
		to["status"] = status
	}
}

func withoutMetadata(object Object) Object {
	object = maps.Clone(object)
	delete(object, "metadata")
	return object
}

// anyName accepts the name of an update, which is that of the stored object.
func anyName(string, bool) []string { return nil }

// correlate pairs the values of an object with those of old. Without ratcheting, none has a partner.
func (v *Version) correlate(object, old Object, noRatcheting bool) *common.CorrelatedObject {
	if noRatcheting {
		old = nil
	}
	return common.NewCorrelatedObject(object, old, &celmodel.Structural{Structural: v.structural})
}

func (v *Version) validateMeta(object Object, name metavalidation.ValidateNameFunc) field.ErrorList {
	return metavalidation.ValidateObjectMetaAccessor(metaOf(object), v.resource.namespaced(), name, metadataPath)
}

// validateLists finds duplicates in sets and list maps, unless the stored object already has some.
func (v *Version) validateLists(object, old Object) field.ErrorList {
	if len(listtype.ValidateListSetsAndMaps(nil, v.structural, old)) > 0 {
		return nil
	}
	return listtype.ValidateListSetsAndMaps(nil, v.structural, object)
}

func (v *Version) validateScale(object Object) field.ErrorList {
	if v.subresources.Scale == nil {
		return nil
	}
	return append(validateReplicas(object, v.subresources.Scale.SpecReplicasPath), v.validateScaleStatus(object)...)
}

func (v *Version) validateScaleStatus(object Object) field.ErrorList {
	scale := v.subresources.Scale
	if scale == nil {
		return nil
	}
	errs := validateReplicas(object, scale.StatusReplicasPath)
	if path := scale.LabelSelectorPath; path != nil {
		if selector, _, err := unstructured.NestedString(object, scaleKeys(*path)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(*path), selector, err.Error()))
		}
	}
	return errs
}

func validateReplicas(object Object, path string) field.ErrorList {
	var detail string
	replicas, _, err := unstructured.NestedInt64(object, scaleKeys(path)...)
	switch {
	case err != nil:
		detail = err.Error()
	case replicas < 0:
		detail = "should be a non-negative integer"
	case replicas > math.MaxInt32:
		detail = "should be less than or equal to 2147483647"
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(field.NewPath(path), replicas, detail)}
}

func scaleKeys(path string) []string { return strings.Split(strings.TrimPrefix(path, "."), ".") }

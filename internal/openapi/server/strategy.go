package server

import (
	"cmp"
	"context"
	"maps"
	"math"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	celmodel "k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/api/operation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/cel/common"
	"k8s.io/apiserver/pkg/storage/names"

	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// generatedSuffix stands for the random end of a generated name.
const generatedSuffix = "xxxxx"

var metadataPath = field.NewPath("metadata")

func (r *request) create() {
	meta := r.meta
	// kubectl clears the resource version, and the server the rest.
	meta.ResourceVersion, meta.UID, meta.SelfLink = "", "", "" //nolint:staticcheck // Old exports have a selfLink.
	meta.CreationTimestamp, meta.DeletionTimestamp, meta.DeletionGracePeriodSeconds = metav1.Time{}, nil, nil
	meta.Generation = 1
	if prefix := meta.GenerateName; meta.Name == "" && prefix != "" {
		meta.Name = prefix[:min(len(prefix), names.MaxGeneratedNameLength)] + generatedSuffix
	}
	r.setMeta(r.object, meta)
	if r.version.hasStatus() {
		delete(r.object, "status")
	}

	errs := r.validateMeta(operation.Create, nil)
	errs = append(errs, validation.ValidateCustomResource(nil, r.object, r.schema.validator())...)
	errs = append(errs, r.validateScale()...)
	errs = append(errs, objectmeta.Validate(context.Background(), nil, r.object, r.schema.structural, false)...)
	errs = append(errs, r.validateLists(nil)...)
	r.problems = append(r.problems, r.schema.withRules(errs, r.object, nil)...)
}

func (r *request) update(stored jsonval.Object) {
	old, oldMeta, ok := r.load(stored)
	if !ok {
		return
	}
	if r.version.hasStatus() {
		copyStatus(r.object, old)
	}
	r.inheritMeta(oldMeta)
	if !jsonval.Equal(withoutMetadata(r.object), withoutMetadata(old)) {
		r.meta.Generation++
	}
	r.setMeta(r.object, r.meta)
	r.setMeta(old, oldMeta)

	correlated := r.correlate(old, release.Ratcheting)
	errs := r.validateMeta(operation.Update, oldMeta)
	errs = append(errs, metavalidation.ValidateObjectMeta(r.meta, r.Namespaced(), anyName, metadataPath)...)
	errs = append(errs, validation.ValidateCustomResourceUpdate(nil, r.object, old, r.schema.validator(),
		validation.WithRatcheting(correlated))...)
	errs = append(errs, r.validateScale()...)
	errs = append(errs, objectmeta.Validate(context.Background(), nil, r.object, r.schema.structural, false)...)
	errs = append(errs, r.validateLists(old)...)
	r.problems = append(r.problems, r.schema.withRules(errs, r.object, old, cel.WithRatcheting(correlated))...)
}

func (r *request) updateStatus(stored jsonval.Object) {
	if !r.version.hasStatus() {
		r.update(stored)
		return
	}
	old, oldMeta, ok := r.load(stored)
	if !ok {
		return
	}
	r.setMeta(old, oldMeta)
	sent := r.object
	r.object, r.meta = runtime.DeepCopyJSON(old), oldMeta
	copyStatus(r.object, sent)

	correlated := r.correlate(old, release.StatusRatcheting)
	var errs field.ErrorList
	if status, ok := r.object["status"]; ok {
		if schema := r.schema.Property("status"); schema != nil {
			oldStatus := jsonval.Get[any](correlated.OldValue, "status")
			errs = validation.ValidateCustomResourceUpdate(field.NewPath("status"), status, oldStatus,
				schema.validator(), validation.WithRatcheting(correlated.Key("status")))
		}
	}
	errs = append(errs, r.validateScaleStatus()...)
	errs = append(errs, r.validateLists(old)...)
	r.problems = append(r.problems, r.schema.withRules(errs, r.object, old, cel.WithRatcheting(correlated))...)
}

// inheritMeta takes over what the server keeps from the stored object. A file cannot know the stored
// resource version, and an old file that is not an export lacks the rest.
func (r *request) inheritMeta(old *metav1.ObjectMeta) {
	meta := r.meta
	old.ResourceVersion = "1"
	meta.ResourceVersion, meta.Generation = old.ResourceVersion, old.Generation
	meta.CreationTimestamp = old.CreationTimestamp
	meta.UID = cmp.Or(meta.UID, old.UID)
	old.UID = cmp.Or(old.UID, meta.UID)
	meta.DeletionTimestamp = cmp.Or(old.DeletionTimestamp, meta.DeletionTimestamp)
	meta.DeletionGracePeriodSeconds = cmp.Or(meta.DeletionGracePeriodSeconds, old.DeletionGracePeriodSeconds)
}

func copyStatus(to, from jsonval.Object) {
	delete(to, "status")
	if status, ok := from["status"]; ok {
		to["status"] = status
	}
}

func withoutMetadata(object jsonval.Object) jsonval.Object {
	object = maps.Clone(object)
	delete(object, "metadata")
	return object
}

// anyName accepts the name of an update, which is that of the stored object.
func anyName(string, bool) []string { return nil }

// correlate pairs the values of the object with those of old. Without ratcheting, none has a partner.
func (r *request) correlate(old jsonval.Object, ratcheting release.Feature) *common.CorrelatedObject {
	if !r.target.Has(ratcheting) {
		old = nil
	}
	return common.NewCorrelatedObject(r.object, old, &celmodel.Structural{Structural: r.schema.structural})
}

func (r *request) validateMeta(op operation.Type, old *metav1.ObjectMeta) field.ErrorList {
	const betaRules = true // The default of the server's DeclarativeValidationBeta gate.
	return metavalidation.ValidateObjectMetaDeclaratively(context.Background(), op, r.meta, old, r.Namespaced(),
		metavalidation.NameIsDNSSubdomain, metadataPath, betaRules)
}

// validateLists finds duplicates in sets and list maps, unless the stored object already has some.
func (r *request) validateLists(old jsonval.Object) field.ErrorList {
	if len(listtype.ValidateListSetsAndMaps(nil, r.schema.structural, old)) > 0 {
		return nil
	}
	return listtype.ValidateListSetsAndMaps(nil, r.schema.structural, r.object)
}

func (r *request) validateScale() field.ErrorList {
	if r.version.Subresources == nil || r.version.Subresources.Scale == nil {
		return nil
	}
	return append(r.validateReplicas(r.version.Subresources.Scale.SpecReplicasPath), r.validateScaleStatus()...)
}

func (r *request) validateScaleStatus() field.ErrorList {
	if r.version.Subresources == nil || r.version.Subresources.Scale == nil {
		return nil
	}
	scale := r.version.Subresources.Scale
	errs := r.validateReplicas(scale.StatusReplicasPath)
	if path := scale.LabelSelectorPath; path != nil {
		if selector, _, err := unstructured.NestedString(r.object, scaleKeys(*path)...); err != nil {
			errs = append(errs, field.Invalid(field.NewPath(*path), selector, err.Error()))
		}
	}
	return errs
}

func (r *request) validateReplicas(path string) field.ErrorList {
	var detail string
	replicas, _, err := unstructured.NestedInt64(r.object, scaleKeys(path)...)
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

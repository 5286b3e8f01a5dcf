package server

import (
	"fmt"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Validator validates the objects of one CRD. It never changes its arguments, and is safe for concurrent use.
type Validator struct {
	crd      *openapi.CRD
	target   release.Release
	versions map[string]*version
	storage  *version
}

// version is a version of the CRD, whose schema is compiled on first use.
type version struct {
	*apiextensionsv1.CustomResourceDefinitionVersion
	schema func() (*Schema, error)
}

// NewValidator returns the validator of a CRD that passes ValidateCRD, on a server of a release.
func NewValidator(crd *openapi.CRD, target release.Release) *Validator {
	v := &Validator{crd: crd, target: target, versions: map[string]*version{}}
	for i := range crd.Spec.Versions {
		declared := &crd.Spec.Versions[i]
		schema := sync.OnceValues(func() (*Schema, error) {
			return compile(asEnforcedBy(target, crd.Schemas[declared.Name]))
		})
		v.versions[declared.Name] = &version{declared, schema}
		if declared.Storage {
			v.storage = v.versions[declared.Name]
		}
	}
	return v
}

// Schema returns the compiled schema of a version.
func (v *Validator) Schema(name string) (*Schema, error) {
	found := v.versions[name]
	if found == nil {
		return nil, fmt.Errorf("%s has no version %q", v.crd.Spec.Names.Kind, name)
	}
	return found.schema()
}

// Result is the server's answer to a write with strict field validation.
type Result struct {
	// Stored is the accepted object as a client reads it back: pruned and defaulted, but without the metadata
	// that differs from one cluster to the next. It is nil if there are problems.
	Stored   jsonval.Object
	Problems []Problem
	// Deprecation is the warning that the server sends for a deprecated version.
	Deprecation string
}

// Accepted reports whether the server accepts the write.
func (v Result) Accepted() bool { return len(v.Problems) == 0 }

// Create validates a new object. One without a namespace goes to "default", as with kubectl.
func (v *Validator) Create(object jsonval.Object) Result {
	return v.write(object, func(r *request) { r.create() })
}

// Update validates an object that replaces old, with transition rules and ratcheting.
func (v *Validator) Update(object, old jsonval.Object) Result {
	return v.write(object, func(r *request) { r.update(old) })
}

// UpdateStatus validates a write to the status subresource of old. Without that subresource it is Update.
func (v *Validator) UpdateStatus(object, old jsonval.Object) Result {
	return v.write(object, func(r *request) { r.updateStatus(old) })
}

func (v *Validator) write(object jsonval.Object, operation func(*request)) Result {
	r := &request{Validator: v}
	if !r.route(object) {
		return Result{Problems: r.problems}
	}
	if r.decode(object) {
		operation(r)
	}
	result := Result{Deprecation: r.deprecation()}
	if len(r.problems) == 0 {
		result.Stored = r.store()
	}
	result.Problems = r.problems
	return result
}

func (v *version) hasStatus() bool { return v.Subresources != nil && v.Subresources.Status != nil }

// Namespaced reports whether the objects live in namespaces.
func (v *Validator) Namespaced() bool { return v.crd.Spec.Scope != apiextensionsv1.ClusterScoped }

func (v *Validator) usesWebhook() bool {
	conversion := v.crd.Spec.Conversion
	return conversion != nil && conversion.Strategy == apiextensionsv1.WebhookConverter
}

// Package resources judges custom resources as the API server would, without one.
//
// It calls the server's pruning, defaulting and validators in the order in which the server's handler and
// strategy call them. It does not link the strategy itself, whose imports would slow the start of every
// command; tests in the golden module hold the two to the same verdicts.
package resources

import (
	"fmt"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// Validator judges the objects of one CRD. It never changes its arguments, and is safe for concurrent use.
type Validator struct {
	crd      *apiextensionsv1.CustomResourceDefinition
	versions map[string]*version
	storage  *version
}

// version is a version of the CRD, whose schema is compiled on first use.
type version struct {
	*apiextensionsv1.CustomResourceDefinitionVersion
	schema func() (*Schema, error)
}

// New returns the validator of a CRD that the server installs.
func New(crd *apiextensionsv1.CustomResourceDefinition) *Validator {
	v := &Validator{crd: crd, versions: map[string]*version{}}
	for i := range crd.Spec.Versions {
		stated := &crd.Spec.Versions[i]
		v.versions[stated.Name] = &version{stated, sync.OnceValues(func() (*Schema, error) { return compile(stated.Schema) })}
		if stated.Storage {
			v.storage = v.versions[stated.Name]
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

// Verdict is the server's answer to a write with strict field validation.
type Verdict struct {
	// Stored is the accepted object as a client reads it back: pruned and defaulted, but without the metadata
	// that differs from one cluster to the next. It is nil if there are problems.
	Stored   jsonval.Object
	Problems []Problem
	// Deprecation is the warning that the server sends for a deprecated version.
	Deprecation string
}

// Accepted reports whether the server takes the write.
func (v Verdict) Accepted() bool { return len(v.Problems) == 0 }

// Create judges a new object. One without a namespace goes to "default", as with kubectl.
func (v *Validator) Create(object jsonval.Object) Verdict {
	return v.write(object, func(r *request) { r.create() })
}

// Update judges an object that replaces old, with transition rules and ratcheting.
func (v *Validator) Update(object, old jsonval.Object) Verdict {
	return v.write(object, func(r *request) { r.update(old) })
}

// UpdateStatus judges a write to the status subresource of old. Without that subresource it is Update.
func (v *Validator) UpdateStatus(object, old jsonval.Object) Verdict {
	return v.write(object, func(r *request) { r.updateStatus(old) })
}

func (v *Validator) write(object jsonval.Object, operation func(*request)) Verdict {
	r := &request{Validator: v}
	if !r.route(object) {
		return Verdict{Problems: r.problems}
	}
	if r.decode(object) {
		operation(r)
	}
	verdict := Verdict{Deprecation: r.deprecation()}
	if len(r.problems) == 0 {
		verdict.Stored = r.store()
	}
	verdict.Problems = r.problems
	return verdict
}

func (v *version) hasStatus() bool { return v.Subresources != nil && v.Subresources.Status != nil }

func (v *Validator) namespaced() bool { return v.crd.Spec.Scope != apiextensionsv1.ClusterScoped }

func (v *Validator) usesWebhook() bool {
	conversion := v.crd.Spec.Conversion
	return conversion != nil && conversion.Strategy == apiextensionsv1.WebhookConverter
}

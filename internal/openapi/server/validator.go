package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	kubeversion "k8s.io/apimachinery/pkg/version"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Validator validates the objects of one CRD. It never changes its arguments, and is safe for concurrent use.
type Validator struct {
	crd      *openapi.CRD
	resource func() *writepath.Resource
}

type version = apiextensionsv1.CustomResourceDefinitionVersion

// NewValidator returns the validator of a CRD that passes ValidateCRD, on a server of a release.
func NewValidator(crd *openapi.CRD, target release.Release) *Validator {
	return &Validator{crd: crd, resource: sync.OnceValue(func() *writepath.Resource {
		enforced := openapi.CRD{CustomResourceDefinition: crd.CustomResourceDefinition}
		enforced.Schemas = map[string]*openapi.Schema{}
		for name, schema := range crd.Schemas {
			enforced.Schemas[name] = asEnforcedBy(target, schema)
		}
		return writepath.New(enforced.V1(), writepath.Options{
			NoRatcheting: !target.Has(release.Ratcheting), NoStatusRatcheting: !target.Has(release.StatusRatcheting),
		})
	})}
}

// Schema returns the compiled schema of a version.
func (v *Validator) Schema(name string) (*Schema, error) {
	compiled, err := v.resource().Version(name)
	if err != nil {
		return nil, err
	}
	return (*Schema)(compiled.Schema), nil
}

// Namespaced reports whether the objects live in namespaces.
func (v *Validator) Namespaced() bool { return v.crd.Spec.Scope != apiextensionsv1.ClusterScoped }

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
	return v.write(object, func(in *writepath.Version) (jsonval.Object, field.ErrorList) {
		return in.Create(context.Background(), object)
	})
}

// Update validates an object that replaces old, with transition rules and ratcheting.
func (v *Validator) Update(object, old jsonval.Object) Result {
	return v.write(object, func(in *writepath.Version) (jsonval.Object, field.ErrorList) {
		return in.Update(context.Background(), object, old)
	})
}

// UpdateStatus validates a write to the status subresource of old. Without that subresource it is Update.
func (v *Validator) UpdateStatus(object, old jsonval.Object) Result {
	return v.write(object, func(in *writepath.Version) (jsonval.Object, field.ErrorList) {
		return in.UpdateStatus(context.Background(), object, old)
	})
}

// write sends an object to the served version that it names.
func (v *Validator) write(
	object jsonval.Object, operation func(*writepath.Version) (jsonval.Object, field.ErrorList),
) Result {
	refuse := func(problem Problem) Result { return Result{Problems: []Problem{problem}} }
	kind, apiVersion := v.crd.Spec.Names.Kind, jsonval.Get[string](object, "apiVersion")
	if object["kind"] != kind {
		return refuse(Problem{Code: UnknownKind, Path: "kind", Message: "kind must be " + kind})
	}
	i := slices.IndexFunc(v.crd.Spec.Versions, func(declared version) bool {
		return declared.Served && v.crd.Spec.Group+"/"+declared.Name == apiVersion
	})
	if i < 0 {
		hint := "no version of it is served"
		if served := v.served(func(version) bool { return true }); len(served) > 0 {
			hint = "use " + strings.Join(served, " or ")
		}
		message := fmt.Sprintf("%s is not served in %s", kind, apiVersion)
		return refuse(Problem{Code: UnknownKind, Path: "apiVersion", Message: message, Hint: hint})
	}
	declared := v.crd.Spec.Versions[i]
	compiled, err := v.resource().Version(declared.Name)
	if err != nil {
		return refuse(Problem{Code: InvalidResource, Message: fmt.Sprintf("the server cannot serve %s: %v", kind, err)})
	}
	stored, errs := operation(compiled)
	problems := toProblems(errs)
	for i, problem := range problems {
		if problem.Code == OldResource && problem.Path == "apiVersion" {
			problems[i].Hint = fmt.Sprintf("pass what `kubectl get %s.%s.%s -o yaml` prints",
				v.crd.Spec.Names.Plural, declared.Name, v.crd.Spec.Group)
		}
	}
	return Result{Stored: stored, Problems: problems, Deprecation: v.deprecation(declared)}
}

// served lists the apiVersion of each served version that is wanted, the highest priority first.
func (v *Validator) served(wanted func(version) bool) []string {
	var names []string
	for _, declared := range v.crd.Spec.Versions {
		if declared.Served && wanted(declared) {
			names = append(names, declared.Name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return kubeversion.CompareKubeAwareVersionStrings(b, a) })
	for i, name := range names {
		names[i] = v.crd.Spec.Group + "/" + name
	}
	return names
}

func (v *Validator) deprecation(used version) string {
	if !used.Deprecated {
		return ""
	}
	if used.DeprecationWarning != nil {
		return *used.DeprecationWarning
	}
	kind := v.crd.Spec.Names.Kind
	warning := fmt.Sprintf("%s/%s %s is deprecated", v.crd.Spec.Group, used.Name, kind)
	newer := v.served(func(other version) bool {
		return !other.Deprecated && kubeversion.CompareKubeAwareVersionStrings(used.Name, other.Name) < 0
	})
	if len(newer) > 0 {
		warning += fmt.Sprintf("; use %s %s", newer[0], kind)
	}
	return warning
}

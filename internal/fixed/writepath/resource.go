package writepath

import (
	"fmt"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// Object is an object as decoded JSON, with int64 for whole numbers. It is the content of an Unstructured.
type Object = map[string]any

// Options make the write path act like that of an older server.
type Options struct {
	// NoRatcheting refuses an invalid value even if the update does not change it.
	NoRatcheting bool
	// NoStatusRatcheting does the same for an update of the status subresource.
	NoStatusRatcheting bool
}

// Resource is the write path of one CRD.
type Resource struct {
	// CRD must not be changed.
	CRD      *apiextensionsv1.CustomResourceDefinition
	options  Options
	versions map[string]func() (*Version, error)
}

// Version is the write path of one version of a CRD.
type Version struct {
	*Schema
	// Served is false for a version that no request can name.
	Served       bool
	resource     *Resource
	apiVersion   string
	subresources apiextensionsv1.CustomResourceSubresources
}

// New returns the write path of a CRD that the server accepts.
func New(crd *apiextensionsv1.CustomResourceDefinition, options Options) *Resource {
	r := &Resource{CRD: crd, options: options, versions: map[string]func() (*Version, error){}}
	for _, declared := range crd.Spec.Versions {
		r.versions[declared.Name] = sync.OnceValues(func() (*Version, error) { return r.newVersion(declared) })
	}
	return r
}

// Version returns a version, which it compiles on the first call.
func (r *Resource) Version(name string) (*Version, error) {
	compiled := r.versions[name]
	if compiled == nil {
		return nil, fmt.Errorf("%s has no version %q", r.CRD.Spec.Names.Kind, name)
	}
	return compiled()
}

func (r *Resource) newVersion(declared apiextensionsv1.CustomResourceDefinitionVersion) (*Version, error) {
	v := &Version{Served: declared.Served, resource: r, apiVersion: r.CRD.Spec.Group + "/" + declared.Name}
	if declared.Subresources != nil {
		v.subresources = *declared.Subresources
	}
	var schema *apiextensionsv1.JSONSchemaProps
	if declared.Schema != nil {
		schema = declared.Schema.OpenAPIV3Schema
	}
	var err error
	if v.Schema, err = compile(schema, true); err != nil {
		return nil, err
	}
	return v, nil
}

// HasStatus reports whether the version has the status subresource.
func (v *Version) HasStatus() bool { return v.subresources.Status != nil }

// WithAllRules returns a version that runs the CEL rules also after the errors at which the server skips them, such as
// a missing required field.
func (v *Version) WithAllRules() *Version {
	version, schema := *v, *v.Schema
	version.Schema, schema.allRules = &schema, true
	return &version
}

func (r *Resource) namespaced() bool { return r.CRD.Spec.Scope != apiextensionsv1.ClusterScoped }

// UsesWebhook reports whether a webhook converts between the versions.
func (r *Resource) UsesWebhook() bool {
	conversion := r.CRD.Spec.Conversion
	return conversion != nil && conversion.Strategy == apiextensionsv1.WebhookConverter
}

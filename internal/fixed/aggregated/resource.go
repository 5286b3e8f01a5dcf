package aggregated

import (
	"errors"
	"fmt"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiextensions-apiserver/pkg/controller/openapi/builder"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource/tableconvertor"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/kube-openapi/pkg/spec3"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// Resource has the parts of a kind in one version. A storage that embeds it only has to add its verbs.
type Resource struct {
	Kind          schema.GroupVersionKind
	GroupResource schema.GroupResource
	// TableConvertor has the kind's columns.
	rest.TableConvertor
	// Strategy is for rest.BeforeCreate and rest.BeforeUpdate. StatusStrategy is nil without the status subresource.
	Strategy       rest.CreateUpdateResetFieldsStrategy
	StatusStrategy rest.UpdateResetFieldsStrategy
	// Match returns what a list or a watch filters unstructured objects with. It knows the selectable fields.
	Match func(labels.Selector, fields.Selector) storage.SelectionPredicate
	// OpenAPI has the paths and the schemas.
	OpenAPI *spec3.OpenAPI

	crd         *apiextensionsv1.CustomResourceDefinition
	declared    apiextensionsv1.CustomResourceDefinitionVersion
	schema      *writepath.Version
	deprecation string
	convertor   *convertor
	newStorage  func() (customresource.CustomResourceStorage, error)
}

var ageColumn = apiextensionsv1.CustomResourceColumnDefinition{
	Name: "Age", Type: "date", JSONPath: ".metadata.creationTimestamp",
}

func newResource(
	c *convertor, kind *writepath.Resource, declared apiextensionsv1.CustomResourceDefinitionVersion,
) (*Resource, error) {
	crd := kind.CRD
	r := &Resource{
		Kind:          schema.GroupVersionKind{Group: crd.Spec.Group, Version: declared.Name, Kind: crd.Spec.Names.Kind},
		GroupResource: schema.GroupResource{Group: crd.Spec.Group, Resource: crd.Spec.Names.Plural},
		crd:           crd, declared: declared, deprecation: deprecation(crd, declared), convertor: c,
	}
	columns := declared.AdditionalPrinterColumns
	if len(columns) == 0 {
		columns = append(columns, ageColumn)
	}
	var schemaErr, tableErr, openAPIErr error
	r.schema, schemaErr = kind.Version(declared.Name)
	r.TableConvertor, tableErr = tableconvertor.New(columns)
	r.OpenAPI, openAPIErr = builder.BuildOpenAPIV3(crd, declared.Name, builder.Options{IncludeSelectableFields: true})
	if err := errors.Join(schemaErr, tableErr, openAPIErr); err != nil {
		return nil, err
	}
	return r, r.addStrategies()
}

// addStrategies adds those of a custom resource. Their type has no exported name, so all that needs it is made here.
func (r *Resource) addStrategies() error {
	var internal apiextensions.CustomResourceDefinitionVersion
	err := apiextensionsv1.Convert_v1_CustomResourceDefinitionVersion_To_apiextensions_CustomResourceDefinitionVersion(
		&r.declared, &internal, nil)
	if err != nil {
		return err
	}
	var subresources apiextensions.CustomResourceSubresources
	if internal.Subresources != nil {
		subresources = *internal.Subresources
	}
	validator, _, err := validation.NewSchemaValidator(internal.Schema.OpenAPIV3Schema)
	var statusValidator validation.SchemaValidator
	if status, hasStatus := internal.Schema.OpenAPIV3Schema.Properties["status"]; hasStatus && err == nil {
		statusValidator, _, err = validation.NewSchemaValidator(&status)
	}
	if err != nil {
		return err
	}
	strategy := customresource.NewStrategy(r.convertor, r.NamespaceScoped(), r.Kind, validator, statusValidator,
		r.schema.Structural(), subresources.Status, subresources.Scale, r.declared.SelectableFields)
	r.Strategy, r.Match = strategy, strategy.MatchCustomResourceDefinitionStorage
	if subresources.Status != nil {
		r.StatusStrategy = customresource.NewStatusStrategy(strategy)
	}
	r.newStorage = func() (customresource.CustomResourceStorage, error) {
		singular := schema.GroupResource{Group: r.Kind.Group, Resource: r.GetSingularName()}
		return customresource.NewStorage(r.GroupResource, singular, r.Kind, r.listKind(), strategy, etcdOptions{r},
			r.Categories(), r.TableConvertor, replicasPaths(r.crd))
	}
	return nil
}

// deprecation returns the warning for a version, or "".
func deprecation(
	crd *apiextensionsv1.CustomResourceDefinition, v apiextensionsv1.CustomResourceDefinitionVersion,
) string {
	if !v.Deprecated {
		return ""
	}
	if v.DeprecationWarning != nil {
		return *v.DeprecationWarning
	}
	best, advice := v.Name, ""
	for _, other := range crd.Spec.Versions {
		if other.Served && !other.Deprecated && version.CompareKubeAwareVersionStrings(other.Name, best) > 0 {
			best, advice = other.Name, fmt.Sprintf("; use %s/%s %s", crd.Spec.Group, other.Name, crd.Spec.Names.Kind)
		}
	}
	return fmt.Sprintf("%s/%s %s is deprecated%s", crd.Spec.Group, v.Name, crd.Spec.Names.Kind, advice)
}

func (r *Resource) listKind() schema.GroupVersionKind {
	return r.Kind.GroupVersion().WithKind(r.crd.Spec.Names.ListKind)
}

// New returns an empty Unstructured of the kind.
func (r *Resource) New() runtime.Object {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(r.Kind)
	return object
}

// NewList returns an empty UnstructuredList of the kind.
func (r *Resource) NewList() runtime.Object {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(r.listKind())
	return list
}

// Convert converts one object of the kind between any two of its versions. Each of in and out is an Unstructured or
// one of the kind's Go types. An Unstructured out keeps the version that it has, so take it from New.
func (r *Resource) Convert(in, out runtime.Object) error {
	if _, isJSON := out.(*unstructured.Unstructured); !isJSON {
		return r.convertor.Scheme.Convert(in, out, nil)
	}
	asJSON := &unstructured.Unstructured{}
	if err := r.convertor.Scheme.Convert(in, asJSON, r.Kind.GroupVersion()); err != nil {
		return err
	}
	return r.convertor.Convert(asJSON, out, nil)
}

// Destroy implements rest.Storage, and does nothing.
func (*Resource) Destroy() {}

// NamespaceScoped implements rest.Scoper.
func (r *Resource) NamespaceScoped() bool { return r.crd.Spec.Scope == apiextensionsv1.NamespaceScoped }

// GetSingularName implements rest.SingularNameProvider.
func (r *Resource) GetSingularName() string { return r.crd.Spec.Names.Singular }

// ShortNames implements rest.ShortNamesProvider.
func (r *Resource) ShortNames() []string { return r.crd.Spec.Names.ShortNames }

// Categories implements rest.CategoriesProvider.
func (r *Resource) Categories() []string { return r.crd.Spec.Names.Categories }

// GetResetFields implements rest.ResetFieldsStrategy.
func (r *Resource) GetResetFields() map[fieldpath.APIVersion]*fieldpath.Set {
	return r.Strategy.GetResetFields()
}

package fakeserver

import (
	"cmp"
	"net/http"
	"slices"
	"sync"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	crdserver "k8s.io/apiextensions-apiserver/pkg/apiserver"
	crdlisters "k8s.io/apiextensions-apiserver/pkg/client/listers/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// The limits of kube-apiserver's default configuration.
const (
	requestTimeout  = time.Minute
	watchTimeout    = 30 * time.Minute
	maxRequestBytes = 3 << 20
)

// API has what the servers of one API share.
type API struct {
	set   *writepath.Kinds
	kinds map[schema.GroupKind]*kind
	// byName has the kinds by the names of their CRDs.
	byName  map[string]*kind
	mapper  *meta.DefaultRESTMapper
	handler func() (http.Handler, error)
	// goTypes has the reflect.Type of each GroupVersionKind that converts itself, and hubs that of each GroupKind's hub.
	goTypes, hubs sync.Map
}

// kind is one CRD of the API.
type kind struct {
	writepath.Definition
	set *writepath.Kinds
	// conversion is nil without generated conversions.
	conversion *Conversion
	// installed returns the CRD as a server has it once it is established.
	installed func() (*apiextensionsv1.CustomResourceDefinition, error)
}

// NewAPI returns the API that has a set of kinds. It reads and compiles a CRD when its kind is first used.
func NewAPI(set *writepath.Kinds, conversions ...Conversion) *API {
	a := &API{set: set, kinds: map[schema.GroupKind]*kind{}, byName: map[string]*kind{}}
	var versions []schema.GroupVersion
	for _, definition := range set.Definitions {
		k := &kind{Definition: definition, set: set}
		k.installed = sync.OnceValues(k.install)
		a.kinds[k.GroupKind()], a.byName[k.Plural+"."+k.Group] = k, k
		versions = append(versions, k.groupVersions()...)
	}
	for _, conversion := range conversions {
		for _, name := range conversion.Kinds {
			if k := a.kinds[schema.GroupKind{Group: conversion.Group, Kind: name}]; k != nil {
				k.conversion = &conversion
			}
		}
	}
	a.mapper = meta.NewDefaultRESTMapper(byPriority(versions))
	for _, k := range a.kinds {
		k.addTo(a.mapper)
	}
	a.handler = sync.OnceValues(a.newHandler)
	return a
}

// byPriority sorts versions as discovery does, and drops repeated ones.
func byPriority(versions []schema.GroupVersion) []schema.GroupVersion {
	slices.SortFunc(versions, func(a, b schema.GroupVersion) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), version.CompareKubeAwareVersionStrings(b.Version, a.Version))
	})
	return slices.Compact(versions)
}

// Has reports whether a kind, or the kind of a list, is one of the API.
func (a *API) Has(name schema.GroupKind) bool {
	for _, k := range a.kinds {
		if k.Group == name.Group && (k.Kind == name.Kind || k.ListKind == name.Kind || k.Kind+"List" == name.Kind) {
			return true
		}
	}
	return false
}

// RESTMapper maps the served kinds to their resources.
func (a *API) RESTMapper() meta.RESTMapper { return a.mapper }

// Scheme has the API's Go types.
func (a *API) Scheme() *runtime.Scheme { return a.set.Scheme }

func (a *API) newHandler() (http.Handler, error) {
	const servers = 1
	// The handler builds the types for server-side apply only if it is given some definitions to start from.
	definitions := map[string]*spec.Schema{}
	return crdserver.NewCustomResourceDefinitionHandler(nil, nil, crdSource{a}, http.NotFoundHandler(),
		storageOptions{}, hiddenFields{a}, nil, nil, a.reachWebhook, servers,
		authorizerfactory.NewAlwaysAllowAuthorizer(), requestTimeout, watchTimeout, definitions, maxRequestBytes)
}

func (k *kind) groupVersions() []schema.GroupVersion {
	var versions []schema.GroupVersion
	for _, name := range k.Versions {
		versions = append(versions, schema.GroupVersion{Group: k.Group, Version: name})
	}
	return versions
}

func (k *kind) addTo(mapper *meta.DefaultRESTMapper) {
	scope := meta.RESTScopeRoot
	if k.Namespaced {
		scope = meta.RESTScopeNamespace
	}
	for _, served := range k.groupVersions() {
		mapper.AddSpecific(served.WithKind(k.Kind), served.WithResource(k.Plural), served.WithResource(k.Singular), scope)
	}
}

func (k *kind) install() (*apiextensionsv1.CustomResourceDefinition, error) {
	resource, err := k.set.Resource(k.GroupKind())
	if err != nil {
		return nil, err
	}
	crd := *resource.CRD
	crd.UID = types.UID(crd.Name)
	crd.Status = apiextensionsv1.CustomResourceDefinitionStatus{
		AcceptedNames: crd.Spec.Names,
		Conditions: []apiextensionsv1.CustomResourceDefinitionCondition{
			{Type: apiextensionsv1.Established, Status: apiextensionsv1.ConditionTrue},
		},
	}
	if len(crd.Spec.Versions) > 1 {
		crd.Spec.Conversion = inProcessWebhook()
	}
	return &crd, nil
}

// crdSource is an informer and a lister of CRDs that never change.
type crdSource struct{ api *API }

func (crdSource) Informer() cache.SharedIndexInformer {
	return cache.NewSharedIndexInformer(&cache.ListWatch{}, &apiextensionsv1.CustomResourceDefinition{}, 0, nil)
}

func (s crdSource) Lister() crdlisters.CustomResourceDefinitionLister { return s }

// List is called only after an event of the informer, which has none.
func (crdSource) List(labels.Selector) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	return nil, nil
}

func (s crdSource) Get(name string) (*apiextensionsv1.CustomResourceDefinition, error) {
	k := s.api.byName[name]
	if k == nil {
		return nil, apierrors.NewNotFound(apiextensionsv1.Resource("customresourcedefinitions"), name)
	}
	return k.installed()
}

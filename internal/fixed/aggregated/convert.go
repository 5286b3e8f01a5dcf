package aggregated

import (
	"fmt"
	"slices"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/generic"
)

// convertor does a scheme's work for unstructured objects of the API's kinds, and leaves all else to the scheme.
//
// The server converts each object to the internal version before it works on it. Here that changes nothing.
type convertor struct {
	*runtime.Scheme
	api       *API
	resources map[schema.GroupVersionKind]*Resource
	// lists has the resources by the kind of their lists.
	lists map[schema.GroupVersionKind]*Resource
	etcd  generic.RESTOptionsGetter
	// prunes is set on the way to and from storage, where an object loses the fields that its new version lacks.
	prunes bool
}

// metaScheme returns a scheme with the types that every server sends and receives.
func metaScheme() *runtime.Scheme {
	scheme, core := runtime.NewScheme(), schema.GroupVersion{Version: "v1"}
	// This also adds Status and the types of discovery.
	metav1.AddToGroupVersion(scheme, core)
	scheme.AddKnownTypes(autoscalingv1.SchemeGroupVersion, &autoscalingv1.Scale{})
	return scheme
}

func newConvertor(api *API, etcd generic.RESTOptionsGetter) (*convertor, error) {
	c := &convertor{
		Scheme: metaScheme(), api: api, etcd: etcd,
		resources: map[schema.GroupVersionKind]*Resource{}, lists: map[schema.GroupVersionKind]*Resource{},
	}
	for name := range api.Kinds {
		kind, err := api.WritePath.Resource(name)
		if err != nil {
			return nil, err
		}
		for _, version := range kind.CRD.Spec.Versions {
			resource, err := newResource(c, kind, version)
			if err != nil {
				return nil, fmt.Errorf("%s in %s: %w", kind.CRD.Name, version.Name, err)
			}
			c.resources[resource.Kind], c.lists[resource.listKind()] = resource, resource
		}
	}
	return c, api.AddToScheme(c.Scheme)
}

func (c *convertor) New(kind schema.GroupVersionKind) (runtime.Object, error) {
	if resource := c.resources[kind]; resource != nil {
		return resource.New(), nil
	}
	if resource := c.lists[kind]; resource != nil {
		return resource.NewList(), nil
	}
	return c.Scheme.New(kind)
}

func (c *convertor) Default(object runtime.Object) {
	if u, isJSON := object.(*unstructured.Unstructured); isJSON && c.resources[u.GroupVersionKind()] != nil {
		c.resources[u.GroupVersionKind()].schema.Default(u.Object)
	}
}

func (c *convertor) ConvertFieldLabel(kind schema.GroupVersionKind, label, value string) (string, string, error) {
	isLabel := func(field apiextensionsv1.SelectableField) bool { return field.JSONPath == "."+label }
	switch r := c.resources[kind]; {
	case r == nil:
	case label == "metadata.name", label == "metadata.namespace" && r.NamespaceScoped(),
		slices.ContainsFunc(r.declared.SelectableFields, isLabel):
		return label, value, nil
	}
	return "", "", fmt.Errorf("field label not supported: %s", label)
}

// Convert converts to the version that context names, as it does in a codec, or else to the version that out has.
func (c *convertor) Convert(in, out, context any) error {
	from, isFromJSON := in.(*unstructured.Unstructured)
	to, isToJSON := out.(*unstructured.Unstructured)
	if !isFromJSON || !isToJSON {
		return c.Scheme.Convert(in, out, context)
	}
	target, isNamed := context.(runtime.GroupVersioner)
	if !isNamed {
		target = to.GroupVersionKind().GroupVersion()
	}
	converted, err := c.ConvertToVersion(from, target)
	if err == nil {
		to.Object = converted.(*unstructured.Unstructured).Object
	}
	return err
}

func (c *convertor) ConvertToVersion(in runtime.Object, target runtime.GroupVersioner) (runtime.Object, error) {
	if gv, _ := target.(schema.GroupVersion); gv.Version == runtime.APIVersionInternal {
		return in.DeepCopyObject(), nil
	}
	if _, isJSON := in.(runtime.Unstructured); !isJSON {
		return c.Scheme.ConvertToVersion(in, target)
	}
	from := in.GetObjectKind().GroupVersionKind()
	to, isKnown := target.KindForGroupVersionKinds([]schema.GroupVersionKind{from})
	if !isKnown {
		return nil, runtime.NewNotRegisteredGVKErrForTarget(c.Name(), from, target)
	}
	out := in.DeepCopyObject()
	list, isList := out.(*unstructured.UnstructuredList)
	if !isList {
		return out, c.convert(out.(*unstructured.Unstructured), to.Version)
	}
	list.SetGroupVersionKind(to)
	for i := range list.Items {
		if err := c.convert(&list.Items[i], to.Version); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// convert converts an object in place.
func (c *convertor) convert(object *unstructured.Unstructured, version string) (err error) {
	from := object.GroupVersionKind()
	to := from.GroupKind().WithVersion(version)
	if c.resources[from] == nil || c.resources[to] == nil {
		// By this error, server-side apply knows to forget the owners in a version that is gone.
		return runtime.NewNotRegisteredGVKErrForTarget(c.Name(), from, to.GroupVersion())
	}
	if from == to {
		return nil
	}
	if convert := c.api.Kinds[from.GroupKind()].Convert; convert != nil {
		if object.Object, err = convert(object.Object, from, version); err != nil {
			return err
		}
	}
	object.SetGroupVersionKind(to)
	if c.prunes {
		c.resources[to].schema.Prune(object.Object)
	}
	return nil
}

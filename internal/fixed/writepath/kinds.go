package writepath

import (
	"context"
	"fmt"
	"io/fs"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Definition has what is known of a CRD before its file is read.
type Definition struct {
	Group, Kind, ListKind, Plural, Singular string
	Namespaced                              bool
	// Versions lists the served versions.
	Versions []string
}

// DefinitionOf returns the definition of a CRD.
func DefinitionOf(crd *apiextensionsv1.CustomResourceDefinition) Definition {
	spec := apiextensionsv1.CustomResourceDefinitionSpec{Names: crd.Spec.Names}
	apiextensionsv1.SetDefaults_CustomResourceDefinitionSpec(&spec)
	definition := Definition{
		Group: crd.Spec.Group, Kind: spec.Names.Kind, ListKind: spec.Names.ListKind, Plural: spec.Names.Plural,
		Singular: spec.Names.Singular, Namespaced: crd.Spec.Scope != apiextensionsv1.ClusterScoped,
	}
	for _, version := range crd.Spec.Versions {
		if version.Served {
			definition.Versions = append(definition.Versions, version.Name)
		}
	}
	return definition
}

// GroupKind returns the group and the kind.
func (d Definition) GroupKind() schema.GroupKind {
	return schema.GroupKind{Group: d.Group, Kind: d.Kind}
}

// File returns the path of the file that has the CRD, as JSON.
func (d Definition) File() string { return "crds/" + d.Group + "_" + d.Plural + ".json" }

// Kinds is the write path of a set of CRDs. It reads a CRD when its kind is first used.
type Kinds struct {
	// Definitions must not be changed.
	Definitions []Definition
	// Scheme knows the kinds of typed objects.
	Scheme    *runtime.Scheme
	resources map[schema.GroupKind]func() (*Resource, error)
}

// NewKinds returns the write path of the CRDs in files.
func NewKinds(files fs.FS, scheme *runtime.Scheme, definitions []Definition) *Kinds {
	k := &Kinds{Definitions: definitions, Scheme: scheme, resources: map[schema.GroupKind]func() (*Resource, error){}}
	for _, definition := range definitions {
		k.resources[definition.GroupKind()] = sync.OnceValues(func() (*Resource, error) {
			return readResource(files, definition.File())
		})
	}
	return k
}

func readResource(files fs.FS, name string) (*Resource, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := utiljson.Unmarshal(data, crd); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(crd)
	return New(crd, Options{}), nil
}

// Resource returns the write path of a kind.
func (k *Kinds) Resource(kind schema.GroupKind) (*Resource, error) {
	read := k.resources[kind]
	if read == nil {
		return nil, fmt.Errorf("the API has no kind %q in the group %q", kind.Kind, kind.Group)
	}
	return read()
}

// Version returns the write path of a kind in one version, which need not be served.
func (k *Kinds) Version(kind schema.GroupVersionKind) (*Version, error) {
	resource, err := k.Resource(kind.GroupKind())
	if err != nil {
		return nil, err
	}
	return resource.Version(kind.Version)
}

// Validate returns the errors of [Version.Create] for a typed or unstructured object.
func (k *Kinds) Validate(ctx context.Context, object runtime.Object) field.ErrorList {
	version, sent, errs := k.route(object)
	if errs == nil {
		_, errs = version.Create(ctx, sent)
	}
	return errs
}

// ValidateUpdate returns the errors of [Version.Update] for typed or unstructured objects.
func (k *Kinds) ValidateUpdate(ctx context.Context, object, old runtime.Object) field.ErrorList {
	return k.validateChange(ctx, (*Version).Update, object, old)
}

// ValidateStatusUpdate returns the errors of [Version.UpdateStatus] for typed or unstructured objects.
func (k *Kinds) ValidateStatusUpdate(ctx context.Context, object, old runtime.Object) field.ErrorList {
	return k.validateChange(ctx, (*Version).UpdateStatus, object, old)
}

type change func(v *Version, ctx context.Context, object, old Object) (Object, field.ErrorList)

func (k *Kinds) validateChange(ctx context.Context, write change, object, old runtime.Object) field.ErrorList {
	version, sent, errs := k.route(object)
	if errs != nil {
		return errs
	}
	stored, kind, err := k.encode(old)
	if err != nil {
		return refuse(OriginOldObject, nil, "the old object cannot be read: %v", err)
	}
	if want := metaOf(sent).GroupVersionKind().GroupKind(); kind.GroupKind() != want {
		return refuse(OriginOldObject, field.NewPath("kind"), "the old object is a %s, not a %s", kind.GroupKind(), want)
	}
	_, errs = write(version, ctx, sent, stored)
	return errs
}

// route returns the served version that an object belongs to, and the object as a client sends it.
func (k *Kinds) route(object runtime.Object) (*Version, Object, field.ErrorList) {
	sent, kind, err := k.encode(object)
	if err != nil {
		return nil, nil, refuse(OriginRequest, nil, "the object cannot be read: %v", err)
	}
	resource, err := k.Resource(kind.GroupKind())
	if err != nil {
		return nil, nil, refuse(OriginRequest, field.NewPath("kind"), "%v", err)
	}
	version, err := resource.Version(kind.Version)
	if err == nil && !version.Served {
		err = fmt.Errorf("%s is not served in %s", kind.Kind, kind.GroupVersion())
	}
	if err != nil {
		return nil, nil, refuse(OriginRequest, field.NewPath("apiVersion"), "%v", err)
	}
	return version, sent, nil
}

// encode returns an object with its apiVersion and kind, which a typed object usually leaves empty.
func (k *Kinds) encode(object runtime.Object) (Object, schema.GroupVersionKind, error) {
	encoded, err := ToObject(object)
	if err != nil {
		return nil, schema.GroupVersionKind{}, err
	}
	kind := object.GetObjectKind().GroupVersionKind()
	// A Go type that is registered under several kinds has to say which one it is.
	if registered, _, _ := k.Scheme.ObjectKinds(object); len(registered) == 1 {
		kind = registered[0]
	}
	if kind.Kind == "" || kind.Version == "" {
		return nil, kind, fmt.Errorf("the kind of a %T is not known: set its apiVersion and kind, "+
			"or add its type to the validation package's Scheme", object)
	}
	metaOf(encoded).SetGroupVersionKind(kind)
	return encoded, kind, nil
}

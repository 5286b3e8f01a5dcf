package aggregated

import (
	"errors"
	"maps"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource/tableconvertor"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/versioning"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/registry/rest"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// InEtcd is a StorageFunc. It keeps objects as JSON in their storage version, with the RESTOptionsGetter of the
// server's configuration.
func (r *Resource) InEtcd() (map[string]rest.Storage, error) {
	if r.convertor.etcd == nil {
		return nil, errors.New("the server has no etcd for " + r.GroupResource.String())
	}
	stores, err := r.newStorage()
	if err != nil {
		return nil, err
	}
	storages := map[string]rest.Storage{"": objectStorage{stores.CustomResource, r.ShortNames()}}
	if stores.Status != nil {
		storages["status"] = statusStorage{stores.Status, subresource{r.TableConvertor}, r}
	}
	if stores.Scale != nil {
		table, err := tableconvertor.New([]apiextensionsv1.CustomResourceColumnDefinition{
			{Name: "Desired", Type: "integer", JSONPath: ".spec.replicas"},
			{Name: "Available", Type: "integer", JSONPath: ".status.replicas"},
			ageColumn,
		})
		if err != nil {
			return nil, err
		}
		storages["scale"] = scaleStorage{stores.Scale, subresource{table}}
	}
	return storages, nil
}

type objectStorage struct {
	*customresource.REST
	shortNames []string
}

func (s objectStorage) ShortNames() []string { return s.shortNames }

// subresource has the methods that a generic server needs, and the storage of a custom resource's subresource lacks.
type subresource struct{ rest.TableConvertor }

// Destroy leaves the store to the object's storage.
func (subresource) Destroy() {}

type scaleStorage struct {
	*customresource.ScaleREST
	subresource
}

type statusStorage struct {
	*customresource.StatusREST
	subresource
	resource *Resource
}

// GetResetFields has every version, so that applying a status takes no other field from an owner in another version.
func (s statusStorage) GetResetFields() map[fieldpath.APIVersion]*fieldpath.Set {
	fields := map[fieldpath.APIVersion]*fieldpath.Set{}
	for _, other := range s.resource.convertor.resources {
		if other.crd == s.resource.crd && other.StatusStrategy != nil {
			maps.Copy(fields, other.StatusStrategy.GetResetFields())
		}
	}
	return fields
}

// replicasPaths says for each version which field the scale subresource writes, so that it passes on its owner.
func replicasPaths(crd *apiextensionsv1.CustomResourceDefinition) managedfields.ResourcePathMappings {
	paths := managedfields.ResourcePathMappings{}
	for _, version := range crd.Spec.Versions {
		var path fieldpath.Path
		if version.Subresources != nil && version.Subresources.Scale != nil {
			for name := range strings.SplitSeq(strings.TrimPrefix(version.Subresources.Scale.SpecReplicasPath, "."), ".") {
				path = append(path, fieldpath.PathElement{FieldName: &name})
			}
		}
		paths[crd.Spec.Group+"/"+version.Name] = path
	}
	return paths
}

// etcdOptions gives a store the codec that writes the storage version, and reads the resource's own.
type etcdOptions struct{ *Resource }

func (r etcdOptions) GetRESTOptions(resource schema.GroupResource, _ runtime.Object) (generic.RESTOptions, error) {
	options, err := r.convertor.etcd.GetRESTOptions(resource, nil)
	if err != nil {
		return options, err
	}
	stored, err := apihelpers.GetCRDStorageVersion(r.crd)
	c, json := *r.convertor, unstructured.UnstructuredJSONScheme
	c.prunes = true
	options.StorageConfig.Codec = versioning.NewCodec(json, pruningDecoder{Decoder: json, convertor: &c}, &c, &c, &c, &c,
		schema.GroupVersion{Group: r.Kind.Group, Version: stored}, r.Kind.GroupVersion(), "etcd")
	return options, err
}

package aggregated

import (
	"fmt"
	"maps"
	"mime"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/emicklei/go-restful/v3"
	apidiscoveryv2 "k8s.io/api/apidiscovery/v2"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/endpoints"
	"k8s.io/apiserver/pkg/endpoints/discovery"
	"k8s.io/apiserver/pkg/endpoints/handlers/negotiation"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	genericapiserver "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/warning"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

// API is what a server serves.
type API struct {
	Kinds map[schema.GroupKind]Conversion
	// WritePath has the CRD of each kind.
	WritePath *writepath.Kinds
	// AddToScheme registers the Go types of the kinds.
	AddToScheme func(*runtime.Scheme) error
	// Protobuf is set if the Go types have protobuf's methods.
	Protobuf bool
}

// StorageFunc returns the storage of a kind in one version under the key "", and that of each subresource under its
// name. The methods that a storage has decide which verbs are served.
type StorageFunc func(*Resource) (map[string]rest.Storage, error)

// installer has the state of one call of Install.
type installer struct {
	*convertor
	server *genericapiserver.GenericAPIServer
	config *genericapiserver.Config
	// served has the resources of each served version.
	served map[schema.GroupVersion][]*Resource
}

// Install adds the kinds to a server that was made from config, with their discovery and OpenAPI. It serves /openapi
// itself, so config must have no OpenAPIConfig or OpenAPIV3Config.
func (api *API) Install(
	server *genericapiserver.GenericAPIServer, config *genericapiserver.Config, storage StorageFunc,
) error {
	convertor, err := newConvertor(api, config.RESTOptionsGetter)
	if err != nil {
		return err
	}
	in := &installer{convertor, server, config, map[schema.GroupVersion][]*Resource{}}
	for kind, resource := range convertor.resources {
		if resource.declared.Served {
			in.served[kind.GroupVersion()] = append(in.served[kind.GroupVersion()], resource)
		}
	}
	groups := map[string][]metav1.GroupVersionForDiscovery{}
	for _, gv := range slices.SortedFunc(maps.Keys(in.served), byPriority) {
		if err := in.installVersion(gv, storage); err != nil {
			return fmt.Errorf("installing %s: %w", gv, err)
		}
		listed := metav1.GroupVersionForDiscovery{GroupVersion: gv.String(), Version: gv.Version}
		groups[gv.Group] = append(groups[gv.Group], listed)
	}
	for name, versions := range groups {
		group := metav1.APIGroup{Name: name, Versions: versions, PreferredVersion: versions[0]}
		server.DiscoveryGroupManager.AddGroup(group)
		server.Handler.GoRestfulContainer.Add(discovery.NewAPIGroupHandler(server.Serializer, group).WebService())
	}
	server.Handler.GoRestfulContainer.Filter(in.filter)
	return in.installOpenAPI()
}

func byPriority(a, b schema.GroupVersion) int {
	return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
}

// installVersion does the work of the server's InstallAPIGroup, which takes only a scheme of Go types.
func (in *installer) installVersion(gv schema.GroupVersion, newStorage StorageFunc) error {
	byPath := map[string]rest.Storage{}
	for _, resource := range in.served[gv] {
		storages, err := newStorage(resource)
		if err != nil {
			return err
		}
		for subresource, storage := range storages {
			byPath[path.Join(resource.GroupResource.Resource, subresource)] = storage
			in.server.RegisterDestroyFunc(storage.Destroy)
		}
	}
	typeConverter, err := in.typeConverter()
	if err != nil {
		return err
	}
	admit := []admission.Interface{hiddenFields{in.api}}
	if in.config.AdmissionControl != nil {
		// Ours comes last, so that it sees what the cluster's webhooks have changed.
		admit = slices.Insert(admit, 0, in.config.AdmissionControl)
	}
	endpoint := &endpoints.APIGroupVersion{
		Root: genericapiserver.APIGroupPrefix, GroupVersion: gv, Storage: byPath,
		Serializer: newSerializer(in.convertor), ParameterCodec: runtime.NewParameterCodec(in.Scheme),
		Typer: in.convertor, Creater: in.convertor, Defaulter: in.convertor, Namer: meta.NewAccessor(),
		Convertor: in.convertor, UnsafeConvertor: in.convertor, TypeConverter: typeConverter,
		EquivalentResourceRegistry: in.server.EquivalentResourceRegistry,
		Authorizer:                 in.server.Authorizer, Admit: admission.NewChainHandler(admit...),
		MinRequestTimeout:   time.Duration(in.config.MinRequestTimeout) * time.Second,
		MaxRequestBodyBytes: in.config.MaxRequestBodyBytes,
	}
	resources, _, err := endpoint.InstallREST(in.server.Handler.GoRestfulContainer)
	in.server.AggregatedDiscoveryGroupManager.AddGroupVersion(gv.Group, apidiscoveryv2.APIVersionDiscovery{
		Version: gv.Version, Resources: resources, Freshness: apidiscoveryv2.DiscoveryFreshnessCurrent,
	})
	return err
}

// filter warns of a deprecated version, and refuses a strategic merge patch, which needs the tags of Go types.
func (in *installer) filter(req *restful.Request, response *restful.Response, chain *restful.FilterChain) {
	ctx := req.Request.Context()
	info, _ := request.RequestInfoFrom(ctx)
	gv := schema.GroupVersion{Group: info.APIGroup, Version: info.APIVersion}
	for _, resource := range in.served[gv] {
		if resource.GroupResource.Resource != info.Resource {
			continue
		}
		warning.AddWarning(ctx, "", resource.deprecation)
		mediaType, _, _ := mime.ParseMediaType(req.HeaderParameter("Content-Type"))
		if strings.EqualFold(mediaType, string(types.StrategicMergePatchType)) {
			err := negotiation.NewUnsupportedMediaTypeError([]string{
				string(types.JSONPatchType), string(types.MergePatchType), string(types.ApplyYAMLPatchType),
			})
			responsewriters.ErrorNegotiated(err, in.server.Serializer, gv, response.ResponseWriter, req.Request)
			return
		}
	}
	chain.ProcessFilter(req, response)
}

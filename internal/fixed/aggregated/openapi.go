package aggregated

import (
	"maps"

	"k8s.io/apiextensions-apiserver/pkg/controller/openapi/builder"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/handler"
	"k8s.io/kube-openapi/pkg/handler3"
	"k8s.io/kube-openapi/pkg/spec3"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// typeConverter returns the schemas by which server-side apply merges. A field's owner may have used any version.
func (c *convertor) typeConverter() (managedfields.TypeConverter, error) {
	schemas := map[string]*spec.Schema{}
	for _, resource := range c.resources {
		maps.Copy(schemas, resource.OpenAPI.Components.Schemas)
	}
	return managedfields.NewTypeConverter(schemas, false)
}

// installOpenAPI serves both versions of OpenAPI, since the cluster asks for both.
func (in *installer) installOpenAPI() error {
	v3 := handler3.NewOpenAPIService()
	var inV2 []*spec.Swagger
	for gv, resources := range in.served {
		var inV3 []*spec3.OpenAPI
		for _, resource := range resources {
			options := builder.Options{V2: true, IncludeSelectableFields: true}
			swagger, err := builder.BuildOpenAPIV2(resource.crd, gv.Version, options)
			if err != nil {
				return err
			}
			swagger.Definitions = handler.PruneDefaults(swagger.Definitions)
			inV2, inV3 = append(inV2, swagger), append(inV3, resource.OpenAPI)
		}
		merged, err := builder.MergeSpecsV3(inV3...)
		if err != nil {
			return err
		}
		v3.UpdateGroupVersion("apis/"+gv.String(), merged)
	}
	info := &spec.Info{InfoProps: spec.InfoProps{Title: "Aggregated API server", Version: "unversioned"}}
	empty := &spec.Swagger{SwaggerProps: spec.SwaggerProps{Swagger: "2.0", Info: info, Paths: &spec.Paths{}}}
	v2, err := builder.MergeSpecs(empty, inV2...)
	if err != nil {
		return err
	}
	mux := in.server.Handler.NonGoRestfulMux
	handler.NewOpenAPIService(v2).RegisterOpenAPIVersionedService("/openapi/v2", mux)
	return v3.RegisterOpenAPIV3VersionedService("/openapi/v3", mux)
}

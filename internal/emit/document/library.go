package document

import (
	"encoding/json"
	"strings"

	generatedopenapi "k8s.io/apiextensions-apiserver/pkg/generated/openapi"
	"k8s.io/kube-openapi/pkg/common"
	"k8s.io/kube-openapi/pkg/util"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/components"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// library has Kubernetes' own schemas of the types that no CRD describes, such as ObjectMeta, Status and Scale.
type library map[string]common.OpenAPIDefinition

func newLibrary() library {
	return generatedopenapi.GetOpenAPIDefinitions(func(name string) spec.Ref {
		return spec.MustCreateRef(components.Prefix + name)
	})
}

func (l library) schema(name string) jsonval.Object {
	var schema jsonval.Object
	// Every schema of the library is JSON.
	_ = json.Unmarshal([]byte(jsonval.Text(l[name].Schema)), &schema)
	return schema
}

// shared defines a type of the library, which it takes by its import path and name, and returns a reference to it.
func (b *builder) shared(id string) jsonval.Object {
	return b.fromLibrary(components.Reference(util.ToRESTFriendlyName(id), nil))
}

// fromLibrary returns a schema of the library as the document has it, and defines the types that it refers to.
func (b *builder) fromLibrary(schema jsonval.Object) jsonval.Object {
	// These defaults are only the zero values of Go.
	delete(schema, "default")
	if name, isReference := strings.CutPrefix(jsonval.Get[string](schema, "$ref"), components.Prefix); isReference {
		delete(schema, "$ref")
		return components.Reference(b.Define(name, b.fromLibrary(b.library.schema(name))), schema)
	}
	properties := jsonval.Get[jsonval.Object](schema, "properties")
	for _, name := range jsonval.Keys(properties) {
		properties[name] = b.fromLibrary(jsonval.Get[jsonval.Object](properties, name))
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if element := jsonval.Get[jsonval.Object](schema, keyword); element != nil {
			schema[keyword] = b.fromLibrary(element)
		}
	}
	if schema["type"] == "object" && properties == nil && schema["additionalProperties"] == nil {
		schema["additionalProperties"] = true
	}
	return schema
}

// query defines a parameter for each field of a type such as ListOptions, and returns references to them.
func (b *builder) query(options string) (references []any) {
	schema := b.library.schema(util.ToRESTFriendlyName(model.MetaV1 + "." + options))
	fields := jsonval.Get[jsonval.Object](schema, "properties")
	for _, name := range jsonval.Keys(fields) {
		field := jsonval.Get[jsonval.Object](fields, name)
		if model.IsObjectField(name) || field["$ref"] != nil {
			continue
		}
		b.parameters[options+"."+name] = jsonval.Object{
			"name": name, "in": "query", "description": field["description"], "schema": b.fromLibrary(field),
		}
		delete(field, "description")
		references = append(references, jsonval.Object{"$ref": "#/components/parameters/" + options + "." + name})
	}
	return references
}

// Package document takes the CRDs, and gives one OpenAPI v3 document, from which other tools generate clients.
package document

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/components"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const gvkKeyword = "x-kubernetes-group-version-kind"

// Emitter writes the document.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	if api.Output.OpenAPI.Value == "" {
		return nil
	}
	return []string{path.Dir(api.Output.OpenAPI.Value)}
}

// Files returns the document, or nothing if output.openapi is not set.
func (Emitter) Files(in emit.Input, _ *diag.List) []output.File {
	name := in.API.Output.OpenAPI.Value
	if name == "" {
		return nil
	}
	if path.Ext(name) != ".json" {
		return []output.File{{Path: name, Content: yamldoc.Marshal(Of(in.CRDs))}}
	}
	var text bytes.Buffer
	_ = json.Indent(&text, []byte(jsonval.Text(Of(in.CRDs))), "", "  ") // The text is JSON.
	// OpenAPI has no $comment, and allows any key that starts with x-.
	return []output.File{{Path: name, Content: text.Bytes(), AddNotice: emit.NoticeInJSON("x-comment")}}
}

// builder collects the parts of a document.
type builder struct {
	*components.Set
	library           library
	paths, parameters jsonval.Object
}

// Of returns the document of the served versions of some CRDs.
func Of(crds []*model.CRD) jsonval.Object {
	b := &builder{Set: components.New(), library: newLibrary(), paths: jsonval.Object{}, parameters: jsonval.Object{}}
	groups := map[string]bool{}
	for _, crd := range crds {
		groups[crd.Spec.Group] = true
		for _, version := range crd.Spec.Versions {
			if version.Served {
				object, list := b.addKind(crd, version.Name)
				b.addPaths(crd, version, object, list)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Unions)) {
		b.splitUnions(name)
	}
	schemas := jsonval.Object{}
	for name, schema := range b.Schemas {
		schemas[name] = schema
	}
	return jsonval.Object{
		"openapi": "3.0.3",
		"info":    jsonval.Object{"title": strings.Join(slices.Sorted(maps.Keys(groups)), ", "), "version": "unversioned"},
		"paths":   b.paths, "security": []any{jsonval.Object{"BearerToken": []any{}}},
		"components": jsonval.Object{
			"schemas": schemas, "parameters": b.parameters,
			"securitySchemes": jsonval.Object{"BearerToken": jsonval.Object{"type": "http", "scheme": "bearer"}},
		},
	}
}

// addKind defines one version of a kind and of its list, and returns a reference to each.
func (b *builder) addKind(crd *model.CRD, version string) (object, list jsonval.Object) {
	group, names := crd.Spec.Group, crd.Spec.Names
	root := crd.Schemas[version].Transform(asSent)
	for _, name := range []string{"apiVersion", "kind", "metadata"} {
		delete(root.Properties, name)
	}
	name := b.AddKind(components.Name(group, version, names.Kind), root, typeIn(crd, version))
	object = components.Reference(name, nil)
	identify(b.Schemas[name], group, version, names.Kind, b.shared(model.ObjectMeta))

	items := jsonval.Object{
		"type": "object", "description": names.ListKind + " is a list of " + names.Kind + ".", "required": []any{"items"},
		"properties": jsonval.Object{"items": jsonval.Object{"type": "array", "items": object}},
	}
	identify(items, group, version, names.ListKind, b.shared(model.MetaV1+".ListMeta"))
	return object, components.Reference(b.Define(components.Name(group, version, names.ListKind), items), nil)
}

// typeIn returns the spec's type for one version of a CRD, or nil.
func typeIn(crd *model.CRD, version string) *model.Type {
	for _, kind := range crd.Resource.Versions {
		if kind.Version() == version {
			return kind.Type
		}
	}
	return nil
}

// identify adds the fields that every kind has.
func identify(schema jsonval.Object, group, version, kind string, metadata jsonval.Object) {
	properties := jsonval.Object{
		"apiVersion": jsonval.Object{"type": "string", "enum": []any{group + "/" + version}},
		"kind":       jsonval.Object{"type": "string", "enum": []any{kind}},
		"metadata":   metadata,
	}
	maps.Copy(properties, jsonval.Get[jsonval.Object](schema, "properties"))
	schema["properties"] = properties
	schema[gvkKeyword] = []any{jsonval.Object{"group": group, "version": version, "kind": kind}}
	require(schema, "apiVersion", "kind")
}

func require(schema jsonval.Object, names ...string) {
	names = slices.Concat(names, jsonval.Strings(schema["required"]))
	schema["required"] = jsonval.List(slices.Compact(slices.Sorted(slices.Values(names))))
}

// asSent says in plain OpenAPI what a client may send, since other tools do not know Kubernetes' extensions.
func asSent(s *openapi.Schema) {
	if s.IntOrString && s.AnyOf == nil && s.AllOf == nil {
		_ = s.SetKeyword("anyOf", shorthand.IntOrStringForms) // The value is a constant.
	}
	if s.PreserveUnknown && s.Type == "object" && s.AdditionalProperties == nil {
		s.AllowsAdditional = new(true)
	}
	if s.EmbeddedResource {
		for _, name := range []string{"apiVersion", "kind"} {
			if s.Properties[name] == nil {
				s.SetProperty(name, &openapi.Schema{Type: "string"})
			}
		}
		s.SetProperty("metadata", &openapi.Schema{Type: "object", AllowsAdditional: new(true)})
	}
	// The server fills in defaults before it looks for required fields.
	var required []string
	for _, name := range s.Required {
		if property := s.Properties[name]; property == nil || property.Default == nil {
			required = append(required, name)
		}
	}
	s.Required = required
}

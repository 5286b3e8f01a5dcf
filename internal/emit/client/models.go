package client

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/fixed/apply"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// objectMetaModel is what server-side apply has to know of ObjectMeta. It deduces the other fields.
var objectMetaModel = jsonval.Object{"type": "object", "properties": jsonval.Object{
	"finalizers": jsonval.Object{"type": "array", "items": jsonval.Object{"type": "string"}, openapi.ListType: "set"},
	"ownerReferences": jsonval.Object{
		"type": "array", openapi.ListType: "map", openapi.ListMapKeys: []any{"uid"},
		"items": jsonval.Object{
			"type": "object", openapi.MapType: "atomic",
			"properties": jsonval.Object{"uid": jsonval.Object{"type": "string"}},
		},
	},
}}

const objectMetaName = "ObjectMeta"

// modelName is unique, and has no slash, which would end it in a $ref.
func modelName(typ *model.Type) string {
	return strings.NewReplacer("/", ".", "~", "-").Replace(typ.Package.ImportPath) + "." + url.PathEscape(typ.Name)
}

// models has an OpenAPI schema for each type, with only the keywords by which server-side apply merges.
type models map[string]jsonval.Object

// Models returns a Go literal of the models as JSON, with a line for each.
func (s *Set) Models() string {
	m := models{objectMetaName: objectMetaModel}
	for _, version := range s.Versions() {
		for _, kind := range version.Kinds {
			root := m[m.define(kind.Type)]
			root["x-kubernetes-group-version-kind"] = []any{jsonval.Object{
				"group": version.pkg.Group, "version": version.pkg.Version, "kind": kind.Kind,
			}}
		}
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(m)) {
		lines = append(lines, jsonval.Text(name)+": "+jsonval.Text(m[name]))
	}
	return "`{\n" + strings.NewReplacer("`", `\u0060`, "\ufeff", `\ufeff`).Replace(strings.Join(lines, ",\n")) + "\n}`"
}

func (m models) define(typ *model.Type) string {
	name := modelName(typ)
	if m[name] == nil {
		m[name] = jsonval.Object{}
		maps.Copy(m[name], m.inline(typ.Schema, typ.Kind != nil))
	}
	return name
}

func reference(name string) jsonval.Object { return jsonval.Object{"$ref": "#/definitions/" + name} }

// of refers to a named struct, or to a collection that may hold itself, and spells out anything else.
func (m models) of(s *model.Schema) jsonval.Object {
	typ, isResource := s.Type, s.Flag(openapi.EmbeddedResource)
	if typ == nil || typ.Schema.MaxDepth == 0 && (s.Underlying().Shape != model.Struct || isResource) {
		return m.inline(s, isResource)
	}
	schema := reference(m.define(typ))
	if mapType := s.Keywords[openapi.MapType].Value; mapType != nil {
		schema[openapi.MapType] = mapType
	}
	return schema
}

func (m models) inline(s *model.Schema, isResource bool) jsonval.Object {
	schema := jsonval.Object{}
	for _, keyword := range []string{"type", openapi.ListType, openapi.ListMapKeys, openapi.MapType} {
		if value := s.Value(keyword); value != nil {
			schema[keyword] = value
		}
	}
	switch s.Underlying().Shape {
	case model.List:
		schema["items"] = m.of(s.Element())
	case model.Map:
		schema["additionalProperties"] = m.of(s.Element())
	case model.Leaf, model.Ref, model.Struct:
		properties := jsonval.Object{}
		for _, property := range s.Properties() {
			if isResource && property.Name == "metadata" {
				continue
			}
			inner := m.of(property.Schema)
			// The default of a list's key identifies the items that lack it.
			if value := property.Schema.Value("default"); value != nil && property.Schema.Underlying().Shape == model.Leaf {
				inner["default"] = value
			}
			if zero := goZero(property.Field); zero != nil {
				inner[apply.GoZero] = zero
			}
			properties[property.Name] = inner
		}
		if isResource {
			properties["metadata"] = reference(objectMetaName)
		}
		if len(properties) > 0 {
			schema["properties"] = properties
		}
	}
	return schema
}

// goZero returns the JSON that Go holds as a field's zero value, and may therefore leave out. It is nil for null.
func goZero(field *model.Field) any {
	s := field.Schema
	switch {
	case s.Pointer, slices.Contains(field.JSONOptions, "string"):
		return nil
	case s.IsGoCollection() && !slices.Contains(field.JSONOptions, "omitempty"):
		return nil
	case s.GoID() == model.Duration:
		return "0s"
	case s.GoID() == model.IntStr:
		return 0
	case s.GoStructure() == nil && s.GoID() != model.ObjectMeta:
		return nil
	case s.Text("type") == "object":
		return jsonval.Object{}
	case s.Text("type") == "array":
		return []any{}
	}
	return model.ZeroValues[s.Text("type")]
}

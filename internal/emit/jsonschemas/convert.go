package jsonschemas

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// converter turns OpenAPI into JSON Schema. The server prunes and defaults before it validates, and JSON Schema does
// neither, so the result describes a value as it is sent.
type converter struct {
	target      release.Release
	definitions jsonval.Object
}

// place is what a node's parent says about it.
type place struct {
	// takesNull is set where the server drops a null or replaces it with the default.
	takesNull bool
	// preserved is set in a list that keeps the unknown fields of its items.
	preserved, isResource bool
	// constrains is set below allOf and its kin. It is the schema to which the node only adds constraints.
	constrains jsonval.Object
	// source is what the spec says of the node, or nil.
	source *model.Schema
}

// structure returns the schema that has the types and defaults of a node.
func (at place) structure(node jsonval.Object) jsonval.Object {
	if at.constrains != nil {
		return at.constrains
	}
	return node
}

// sameKeywords mean the same in both languages.
var sameKeywords = strings.Fields(`title description default enum multipleOf minimum maximum minLength maxLength
	minItems maxItems maxProperties required type`)

// sameFormats are those that JSON Schema defines, and reads much as the server does.
var sameFormats = []string{"date", "date-time", "email", "ipv4", "ipv6"}

const base64Pattern = `^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})$`

func (c converter) node(in jsonval.Object, at place) jsonval.Object {
	out := jsonval.Object{}
	for _, keyword := range sameKeywords {
		if value, ok := in[keyword]; ok {
			out[keyword] = value
		}
	}
	if example, ok := in["example"]; ok {
		out["examples"] = []any{example}
	}
	c.scalar(in, out)
	at.preserved = at.preserved || in[openapi.PreserveUnknown] == true
	if items := jsonval.Get[jsonval.Object](in, "items"); items != nil {
		out["items"] = c.child(items, place{
			takesNull: items["default"] != nil, preserved: at.preserved, source: at.source.Element(),
			constrains: jsonval.Get[jsonval.Object](at.constrains, "items"),
		})
		if in[openapi.ListType] == "set" || in[openapi.ListType] == "map" {
			out["uniqueItems"] = true
		}
	}
	c.object(in, out, at)
	junctors := c.junctors(in, at.structure(in))
	addAllOf(junctors, c.unions(in, at.source)...)
	addMinProperties(in, out, junctors, at.structure(in))
	if at.takesNull || in["nullable"] == true {
		allowNull(out, in["nullable"] != true)
		if len(junctors) > 0 {
			junctors = jsonval.Object{"if": jsonval.Object{"type": "null"}, "else": junctors}
		}
	}
	maps.Copy(out, junctors)
	addShorthands(in, out, at.source)
	return out
}

func (c converter) scalar(in, out jsonval.Object) {
	if in[openapi.IntOrString] == true {
		out["type"] = []any{"integer", "string"}
	}
	if pattern, ok := portable(jsonval.Get[string](in, "pattern")); ok && pattern != "" {
		out["pattern"] = pattern
	}
	switch format := jsonval.Get[string](in, "format"); {
	case slices.Contains(sameFormats, format):
		out["format"] = format
	case format == "byte" && out["pattern"] == nil:
		out["pattern"] = base64Pattern
	case format == "int32" && in["type"] == "integer" && c.target.Has(release.NumberFormats):
		out["minimum"] = cmp.Or[any](out["minimum"], math.MinInt32)
		out["maximum"] = cmp.Or[any](out["maximum"], math.MaxInt32)
	}
	for exclusive, bound := range map[string]string{"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"} {
		if in[exclusive] == true && in[bound] != nil {
			out[exclusive] = in[bound]
			delete(out, bound)
		}
	}
}

func (c converter) object(in, out jsonval.Object, at place) {
	properties := jsonval.Object{}
	required := slices.DeleteFunc(jsonval.Strings(in["required"]), func(name string) bool {
		return jsonval.Get[any](at.structure(in), "properties", name, "default") != nil
	})
	isResource := at.isResource || in[openapi.EmbeddedResource] == true
	for _, name := range jsonval.Keys(jsonval.Get[jsonval.Object](in, "properties")) {
		property := jsonval.Get[jsonval.Object](in, "properties", name)
		constrains := jsonval.Get[jsonval.Object](at.constrains, "properties", name)
		// An absent property stands for its default, which a branch may not take.
		if fallback := constrains["default"]; fallback != nil && !admits(property, fallback) {
			required = append(required, name)
		}
		inner := place{takesNull: !slices.Contains(required, name), constrains: constrains}
		if field := at.source.Property(name); field != nil && (!isResource || !model.IsObjectField(name)) {
			inner.source = field.Schema
		}
		properties[name] = c.child(property, inner)
	}
	for _, name := range required {
		// A null that the server drops does not count as there.
		isNullable := jsonval.Get[bool](at.constrains, "properties", name, "nullable")
		if at.constrains != nil && properties[name] == nil && !isNullable {
			properties[name] = jsonval.Object{"not": jsonval.Object{"type": "null"}}
		}
	}
	delete(out, "required")
	require(out, required...)
	if isResource {
		addResourceFields(out, properties)
	}
	if len(properties) > 0 {
		out["properties"] = properties
	}
	switch values := jsonval.Get[jsonval.Object](in, "additionalProperties"); {
	case values != nil:
		out["additionalProperties"] = c.child(values, place{takesNull: true, source: at.source.Element()})
	case in["additionalProperties"] == true:
		// Such entries have no schema, so every field in them is unknown.
		closed := jsonval.Object{"additionalProperties": false}
		out["additionalProperties"] = jsonval.Object{"additionalProperties": false, "items": closed}
	case in["type"] == "object" && !at.preserved && at.constrains == nil:
		out["additionalProperties"] = false
	}
}

// addMinProperties asks only for the properties that the server does not fill in.
func addMinProperties(in, out, junctors, structure jsonval.Object) {
	properties := jsonval.Get[jsonval.Object](structure, "properties")
	defaulted := slices.DeleteFunc(jsonval.Keys(properties), func(name string) bool {
		return jsonval.Get[any](properties, name, "default") == nil
	})
	least, _ := jsonval.Number(in["minProperties"])
	if missing := int64(least) - int64(len(defaulted)); missing > 0 {
		if out["minProperties"] = missing; len(defaulted) > 0 {
			onlyDefaulted := jsonval.Object{"propertyNames": jsonval.Object{"enum": jsonval.List(defaulted)}}
			addAllOf(junctors, jsonval.Object{"not": onlyDefaulted})
		}
	}
}

func (c converter) junctors(in, structure jsonval.Object) jsonval.Object {
	out := jsonval.Object{}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		var branches []any
		for _, branch := range jsonval.Get[[]any](in, keyword) {
			branches = append(branches, c.node(jsonval.Get[jsonval.Object](branch), place{constrains: structure}))
		}
		// The type says what the usual anyOf of an int-or-string does.
		if branches != nil && !jsonval.Equal(branches, shorthand.IntOrStringForms) {
			out[keyword] = branches
		}
	}
	if not := jsonval.Get[jsonval.Object](in, "not"); not != nil {
		out["not"] = c.node(not, place{constrains: structure})
	}
	return out
}

// admits reports whether a branch takes a value, as far as enums tell. They are how branches pick a property's value.
func admits(branch jsonval.Object, value any) bool {
	if not := jsonval.Get[jsonval.Object](branch, "not"); not["enum"] != nil && admits(not, value) {
		return false
	}
	enum := jsonval.Get[[]any](branch, "enum")
	return enum == nil || slices.ContainsFunc(enum, func(item any) bool { return jsonval.Equal(item, value) })
}

// allowNull adds null to the type. A null that the server stores is held to the enum, and one that it drops is not.
func allowNull(schema jsonval.Object, isDropped bool) {
	switch typ := schema["type"].(type) {
	case string:
		schema["type"] = []any{typ, "null"}
	case []any:
		schema["type"] = append(typ, "null")
	}
	if enum := jsonval.Get[[]any](schema, "enum"); enum != nil && isDropped {
		schema["enum"] = append(slices.Clip(enum), nil)
	}
}

func require(schema jsonval.Object, names ...string) {
	if names = append(names, jsonval.Strings(schema["required"])...); len(names) > 0 {
		slices.Sort(names)
		schema["required"] = jsonval.List(slices.Compact(names))
	}
}

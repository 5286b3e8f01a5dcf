package jsonschemas

import (
	"maps"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const (
	dnsLabel     = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	dnsSubdomain = dnsLabel + `(\.` + dnsLabel + `)*`
	labelValue   = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`
)

// addResourceFields adds the fields that the server knows in every object, whatever the CRD says of them.
func addResourceFields(object, properties jsonval.Object) {
	for _, name := range []string{"apiVersion", "kind"} {
		field := jsonval.Object{"minLength": 1}
		maps.Copy(field, jsonval.Get[jsonval.Object](properties, name))
		field["type"], properties[name] = "string", field
	}
	require(object, "apiVersion", "kind")
	metadata := ofGoType(reflect.TypeFor[metav1.ObjectMeta]())
	fields := jsonval.Get[jsonval.Object](metadata, "properties")
	maps.Copy(fields, jsonval.Get[jsonval.Object](properties, "metadata", "properties"))
	if labels := jsonval.Get[jsonval.Object](fields, "labels"); labels["additionalProperties"] != nil {
		labels["additionalProperties"] = jsonval.Object{"type": []any{"string", "null"}, "pattern": "^(" + labelValue + ")?$"}
		labels["propertyNames"] = jsonval.Object{"pattern": "^(" + dnsSubdomain + "/)?" + labelValue + "$"}
	}
	properties["metadata"] = metadata
}

// constrainName adds what the server asks of the name of an object, and not of one that is embedded.
func constrainName(metadata jsonval.Object) {
	metadata["type"] = "object"
	metadata["anyOf"] = []any{jsonval.Object{"required": []any{"name"}}, jsonval.Object{"required": []any{"generateName"}}}
	name := jsonval.Get[jsonval.Object](metadata, "properties", "name")
	addAllOf(name, jsonval.Object{"pattern": "^" + dnsSubdomain + "$", "maxLength": validation.DNS1123SubdomainMaxLength})
}

// ofGoType describes the JSON that Go decodes into a part of ObjectMeta.
func ofGoType(typ reflect.Type) jsonval.Object {
	typed := func(name string) jsonval.Object { return jsonval.Object{"type": []any{name, "null"}} }
	schema := typed("object")
	switch kind := typ.Kind(); {
	case kind == reflect.Pointer:
		return ofGoType(typ.Elem())
	case kind == reflect.String, typ == reflect.TypeFor[metav1.Time]():
		return typed("string")
	case kind == reflect.Bool:
		return typed("boolean")
	case kind == reflect.Int64:
		return typed("integer")
	case kind == reflect.Slice:
		schema = typed("array")
		schema["items"] = ofGoType(typ.Elem())
	case kind == reflect.Map:
		schema["additionalProperties"] = ofGoType(typ.Elem())
	case typ != reflect.TypeFor[metav1.FieldsV1]():
		properties := jsonval.Object{}
		for field := range typ.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			properties[name] = ofGoType(field.Type)
		}
		schema["properties"], schema["additionalProperties"] = properties, false
	}
	return schema
}

package markers

import (
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const validation = "+kubebuilder:validation:"

// level is where a marker applies. Levels combine as bits.
type level uint8

const (
	onField level = 1 << iota
	onType
	onItems
	onDeclaration = onField | onType
	anywhere      = onDeclaration | onItems
)

func (p level) prefix() string {
	if p == onItems {
		return validation + "items:"
	}
	return validation
}

// target is the schema that a marker is for.
type target struct {
	level
	wireType                       string
	intOrString, isStruct, untyped bool
}

// keyword is an OpenAPI keyword that markers can say.
type keyword struct {
	name   string
	places level
	// types are those that controller-gen allows the marker on; none stands for all.
	types []string
	// format returns nil for a value that no marker holds.
	format func(target, any) []string
}

func (k keyword) suits(t target) bool {
	return len(k.types) == 0 || slices.Contains(k.types, t.wireType) || t.intOrString && k.types[0] == "string"
}

var (
	numbers = []string{"integer", "number"}
	texts   = []string{"string"}
	arrays  = []string{"array"}
	objects = []string{"object"}
)

// keywords is in the order in which markers are written.
var keywords = []keyword{
	{"type", anywhere, nil, valued("Type")},
	{"format", anywhere, nil, valued("Format")},
	{openapi.IntOrString, anywhere, nil, flag("XIntOrString")},
	{"title", onDeclaration, nil, func(_ target, value any) []string { return line("+kubebuilder:title=", value) }},
	{"default", onField, nil, defaultMarker},
	{"example", onField, nil, func(_ target, value any) []string { return line("+kubebuilder:example=", value) }},
	{"nullable", onField, nil, func(target, any) []string { return []string{"+nullable"} }},
	{"enum", anywhere, nil, enumMarker},
	{"minimum", anywhere, numbers, bound("Minimum")},
	{"exclusiveMinimum", anywhere, numbers, valued("ExclusiveMinimum")},
	{"maximum", anywhere, numbers, bound("Maximum")},
	{"exclusiveMaximum", anywhere, numbers, valued("ExclusiveMaximum")},
	{"multipleOf", anywhere, numbers, bound("MultipleOf")},
	{"minLength", anywhere, texts, valued("MinLength")},
	{"maxLength", anywhere, texts, valued("MaxLength")},
	{"pattern", anywhere, texts, patternMarker},
	{"minItems", anywhere, arrays, valued("MinItems")},
	{"maxItems", anywhere, arrays, valued("MaxItems")},
	{openapi.ListType, onDeclaration, arrays, func(_ target, value any) []string { return line("+listType=", value) }},
	{openapi.ListMapKeys, onDeclaration, arrays, listMapKeyMarkers},
	{"minProperties", anywhere, objects, valued("MinProperties")},
	{"maxProperties", anywhere, objects, valued("MaxProperties")},
	{openapi.MapType, onDeclaration, nil, mapTypeMarker},
	{openapi.PreserveUnknown, anywhere, nil, preserveMarker},
	{openapi.EmbeddedResource, anywhere, nil, embeddedMarker},
	{openapi.Validations, anywhere, nil, ruleMarkers},
	{"externalDocs", onDeclaration, nil, externalDocsMarker},
}

func valued(name string) func(target, any) []string {
	return func(t target, value any) []string { return line(t.prefix()+name+"=", value) }
}

func flag(name string) func(target, any) []string {
	return func(t target, _ any) []string { return []string{t.prefix() + name} }
}

func bound(name string) func(target, any) []string {
	return func(t target, value any) []string {
		if number, _ := jsonval.Number(value); t.wireType == "integer" && number != math.Trunc(number) {
			return nil
		}
		return line(t.prefix()+name+"=", value)
	}
}

func patternMarker(t target, value any) []string {
	pattern := jsonval.Get[string](value)
	if strconv.CanBackquote(pattern) {
		return []string{t.prefix() + "Pattern=`" + pattern + "`"}
	}
	return []string{t.prefix() + "Pattern=" + strconv.Quote(pattern)}
}

func defaultMarker(_ target, value any) []string {
	object, isObject := value.(jsonval.Object)
	if isScalar(value) || isObject && len(object) == 0 || !survivesFloats(value) {
		return line("+kubebuilder:default=", value)
	}
	return []string{"+default=" + JSON(value)}
}

// survivesFloats reports whether +default, which reads every number as a float64, keeps a value.
func survivesFloats(value any) bool {
	switch value := value.(type) {
	case int64:
		return value >= -1<<53 && value <= 1<<53
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !survivesFloats(item) })
	case jsonval.Object:
		for _, item := range value {
			if !survivesFloats(item) {
				return false
			}
		}
	}
	return true
}

func enumMarker(t target, value any) []string {
	var formatted []string
	for _, item := range jsonval.Get[[]any](value) {
		if !isScalar(item) {
			return nil
		}
		formatted = append(formatted, argument(item))
	}
	return []string{t.prefix() + "Enum=" + strings.Join(formatted, ";")}
}

func listMapKeyMarkers(_ target, value any) (lines []string) {
	for _, key := range jsonval.Strings(value) {
		lines = append(lines, "+listMapKey="+argument(key))
	}
	return lines
}

func mapTypeMarker(t target, value any) []string {
	switch {
	case t.wireType != "object" && t.wireType != "":
		return nil
	case t.isStruct || t.untyped || t.wireType == "":
		return line("+structType=", value)
	}
	return line("+mapType=", value)
}

func preserveMarker(t target, _ any) []string {
	if t.level == onItems {
		return []string{t.prefix() + "XPreserveUnknownFields"}
	}
	return []string{"+kubebuilder:pruning:PreserveUnknownFields"}
}

func embeddedMarker(t target, _ any) []string {
	if t.level == onField {
		return []string{validation + "EmbeddedResource"}
	}
	return []string{t.prefix() + "XEmbeddedResource"}
}

func ruleMarkers(t target, value any) (lines []string) {
	for _, rule := range jsonval.Get[[]any](value) {
		text := arguments(rule, "rule", "message", "messageExpression", "reason", "fieldPath", "optionalOldSelf")
		lines = append(lines, t.prefix()+"XValidation:"+text)
	}
	return lines
}

func externalDocsMarker(_ target, value any) []string {
	if _, err := url.ParseRequestURI(jsonval.Get[string](value, "url")); err != nil {
		return nil
	}
	return []string{"+kubebuilder:externalDocs:" + arguments(value, "url", "description")}
}

// arguments prints the keys of an object that are set. A key may be followed by =name, the argument's name.
func arguments(object any, keys ...string) string {
	var formatted []string
	for _, key := range keys {
		key, name, renamed := strings.Cut(key, "=")
		if !renamed {
			name = key
		}
		if text := jsonval.Get[string](object, key); text != "" {
			formatted = append(formatted, name+"="+gofile.Quote(text))
		} else if value := jsonval.Get[any](object, key); value != nil && value != "" {
			formatted = append(formatted, name+"="+argument(value))
		}
	}
	return strings.Join(formatted, ",")
}

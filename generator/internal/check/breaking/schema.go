package breaking

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// understoodKeywords are those that a rule compares, or that are only words. Any other that differs is reported.
var understoodKeywords = []string{
	"description", "title", "example", "externalDocs",
	"type", openapi.IntOrString, "format", "properties", "required", "items", "additionalProperties",
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
	"pattern", "enum", "default", "nullable", openapi.PreserveUnknown, openapi.ListType, openapi.ListMapKeys, openapi.MapType,
	openapi.Validations, "allOf", "anyOf", "oneOf", "not",
}

func (c *comparison) schema(s site) {
	if before, after := typeOf(s.before), typeOf(s.after); before != after {
		// Nothing else about the value can be compared.
		c.found(typeChanged, s, s.pos, "type changed from %s to %s", before, after)
		return
	}
	if s.before[openapi.EmbeddedResource] == true && s.after[openapi.EmbeddedResource] == true {
		s.before, s.after = withObjectFields(s.before), withObjectFields(s.after)
	}
	s.frozen = s.frozen || s.wasImmutable()
	c.properties(s)
	c.required(s)
	c.elements(s)
	c.text(s)
	c.bounds(s)
	c.defaultedFields(s)
	c.enum(s)
	c.defaults(s)
	c.storage(s)
	c.merging(s)
	c.junctors(s)
	c.validations(s)
	for _, keyword := range differingKeys(s.before, s.after, understoodKeywords) {
		c.keywordChanged(unclassified, s, keyword)
	}
}

// typeOf names the type of a schema, and tells maps from other objects.
func typeOf(schema jsonval.Object) string {
	if schema[openapi.IntOrString] == true {
		return "intOrString"
	}
	if _, isMap := schema["additionalProperties"].(jsonval.Object); isMap {
		return "map"
	}
	return cmp.Or(jsonval.Get[string](schema, "type"), "any")
}

func preserves(schema jsonval.Object) bool { return schema[openapi.PreserveUnknown] == true }

func (c *comparison) properties(s site) {
	for _, name := range jsonval.Keys(propertiesOf(s.before)) {
		child := s.property(name)
		if child.after != nil {
			c.schema(child)
			continue
		}
		c.tellSite(child)
		c.report(fieldRemoved, s.declarationPos(), s.subject(), "field %q was removed", name)
	}
	if !preserves(s.before) {
		return
	}
	for _, name := range jsonval.Keys(propertiesOf(s.after)) {
		if child := s.property(name); child.before == nil && typeOf(child.after) != "any" {
			c.found(preservedFieldTyped, child, child.pos, "the field could hold any value, and now has type %s", typeOf(child.after))
		}
	}
}

func (c *comparison) required(s site) {
	for _, name := range missing(jsonval.Strings(s.after["required"]), jsonval.Strings(s.before["required"])) {
		// The server applies defaults before it validates.
		switch child := s.property(name); {
		case child.after["default"] != nil:
			c.report(requiredAdded, child.pos, child.subject(), "the field is now required, with a default").harmless = true
		case child.before == nil:
			c.found(requiredAdded, child, child.pos, "the new field is required")
		default:
			c.found(requiredAdded, child, child.pos, "the field is now required")
		}
	}
}

func (c *comparison) elements(s site) {
	for _, keyword := range []string{"items", "additionalProperties"} {
		if child := s.element(keyword); child.before != nil && child.after != nil {
			c.schema(child)
		} else if !jsonval.Equal(s.before[keyword], s.after[keyword]) {
			c.keywordChanged(unclassified, s, keyword)
		}
	}
}

// impliedFormats say nothing that the type does not.
var impliedFormats = map[string]string{"integer": "int64", "number": "double"}

func (c *comparison) text(s site) {
	formatOf := func(schema jsonval.Object) string {
		return cmp.Or(jsonval.Get[string](schema, "format"), impliedFormats[typeOf(schema)])
	}
	if formatOf(s.before) != formatOf(s.after) {
		c.keywordChanged(formatChanged, s, "format")
	}
	before, after := jsonval.Get[string](s.before, "pattern"), jsonval.Get[string](s.after, "pattern")
	if after != "" && before != after && canonicalPattern(before) != canonicalPattern(after) && !matchesEnum(after, s.before) {
		c.keywordChanged(patternChanged, s, "pattern")
	}
}

// matchesEnum reports whether a schema has an enum, and a pattern matches all its strings.
func matchesEnum(pattern string, schema jsonval.Object) bool {
	compiled, err := regexp.Compile(pattern)
	return err == nil && schema["enum"] != nil && !slices.ContainsFunc(jsonval.Strings(schema["enum"]), func(value string) bool { return !compiled.MatchString(value) })
}

// canonicalPattern gives `\d` and `[0-9]` one spelling.
func canonicalPattern(pattern string) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return pattern
	}
	return parsed.String()
}

func (c *comparison) enum(s site) {
	before, after := texts(s.before["enum"]), texts(s.after["enum"])
	pos := s.keywordPos("enum")
	switch {
	case len(before) == 0 && len(after) > 0:
		c.found(enumNarrowed, s, pos, "values are now limited to %s", abridge(after))
	case len(before) > 0 && len(after) == 0:
		c.found(enumWidened, s, pos, "values are no longer limited to %s", abridge(before))
	default:
		c.enumValues(enumNarrowed, s, pos, "lost", missing(before, after))
		c.enumValues(enumWidened, s, pos, "gained", missing(after, before))
	}
}

func (c *comparison) enumValues(r *rule, s site, pos diag.Pos, verb string, values []string) {
	if len(values) > 0 {
		c.found(r, s, pos, "the enum %s %s", verb, abridge(values))
	}
}

// texts returns the items of a JSON array, each as JSON.
func texts(list any) []string {
	var all []string
	for _, item := range jsonval.Get[[]any](list) {
		all = append(all, jsonval.Text(item))
	}
	return all
}

func (c *comparison) defaults(s site) {
	switch before, after := s.before["default"], s.after["default"]; {
	case jsonval.Equal(before, after):
	case before == nil:
		c.keywordChanged(defaultAdded, s, "default")
	case after == nil:
		c.keywordChanged(defaultRemoved, s, "default")
	default:
		c.keywordChanged(defaultChanged, s, "default")
	}
}

// storage compares what the server keeps of a value.
func (c *comparison) storage(s site) {
	if s.before["nullable"] == true && s.after["nullable"] != true {
		c.found(nullableRemoved, s, s.keywordPos("nullable"), "the value is no longer nullable")
	}
	if preserves(s.before) && !preserves(s.after) {
		c.found(preserveRemoved, s, s.keywordPos(openapi.PreserveUnknown), "unknown fields are no longer preserved")
	}
}

// merging compares how server-side apply treats a value.
func (c *comparison) merging(s site) {
	compare := func(r *rule, keyword, label, implied string) bool {
		before, after := cmp.Or(jsonval.Get[string](s.before, keyword), implied), cmp.Or(jsonval.Get[string](s.after, keyword), implied)
		if before != after {
			c.found(r, s, s.keywordPos(keyword), "%s changed from %s to %s", label, before, after)
		}
		return before == after
	}
	keys := func(schema jsonval.Object) []string {
		return slices.Sorted(slices.Values(texts(schema[openapi.ListMapKeys])))
	}
	compare(mapTypeChanged, openapi.MapType, "map type", "granular")
	if compare(listTypeChanged, openapi.ListType, "list type", "atomic") && !slices.Equal(keys(s.before), keys(s.after)) {
		c.keywordChanged(listTypeChanged, s, openapi.ListMapKeys)
	}
}

package breaking

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/guard"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// comparedKeywords are those that a rule compares, or that only document. A change to any other is unclassified.
var comparedKeywords = []string{
	"description", "title", "example", "externalDocs",
	"type", openapi.IntOrString, "format", "properties", "required", "items",
	"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
	"minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties",
	"pattern", "enum", "default", "nullable",
	openapi.PreserveUnknown, openapi.ListType, openapi.ListMapKeys, openapi.MapType,
	openapi.Validations, "allOf", "anyOf", "oneOf", "not",
}

func (c *comparison) schema(s schemaPair) {
	if before, after := typeOf(s.before), typeOf(s.after); before != after {
		// Nothing else about the value can be compared.
		c.reportAt(typeChanged, s, s.pos, "type changed from %s to %s", before, after)
		return
	}
	if s.before.EmbeddedResource && s.after.EmbeddedResource {
		s.before, s.after = withObjectFields(s.before), withObjectFields(s.after)
	}
	s.before = c.withGuard(s)
	s.immutable = s.immutable || s.wasImmutable()
	c.properties(s)
	c.required(s)
	c.elements(s)
	c.format(s)
	c.pattern(s)
	c.bounds(s)
	c.defaultedFields(s)
	c.enum(s)
	c.defaults(s)
	c.keptValues(s)
	c.merging(s)
	c.junctors(s)
	c.validations(s)
	c.otherKeywords(s)
}

// withGuard gives the old schema the guard that the new one has, so that new guards are one finding and not hundreds.
func (c *comparison) withGuard(s schemaPair) *openapi.Schema {
	if s.node == nil || s.node.Guard == nil || guard.Add(s.after.Clone(), s.node.Guard) {
		return s.before
	}
	guarded := s.before.Clone()
	// A new format brings its guard along, and has a finding of its own.
	if guard.Add(guarded, s.node.Guard) && s.before.Format == s.after.Format {
		c.report(guardsAdded, diag.Pos{}, s.target, "guards now refuse what Go cannot decode")
	}
	return guarded
}

func (c *comparison) otherKeywords(s schemaPair) {
	keywords := slices.Concat(uncomparedKeywords(s.before), uncomparedKeywords(s.after))
	slices.Sort(keywords)
	for _, keyword := range slices.Compact(keywords) {
		if !jsonval.Equal(s.before.Keyword(keyword), s.after.Keyword(keyword)) {
			c.keywordChanged(unclassified, s, keyword)
		}
	}
}

func uncomparedKeywords(schema *openapi.Schema) []string {
	var keywords []string
	for keyword := range schema.Keywords() {
		if !slices.Contains(comparedKeywords, keyword) {
			keywords = append(keywords, keyword)
		}
	}
	return keywords
}

// typeOf names the type of a schema, and tells maps from other objects.
func typeOf(schema *openapi.Schema) string {
	switch {
	case schema.IntOrString:
		return "intOrString"
	case schema.AdditionalProperties != nil:
		return "map"
	}
	return cmp.Or(schema.Type, "any")
}

// hasDefault is false for a nil schema.
func hasDefault(schema *openapi.Schema) bool { return schema != nil && schema.Default != nil }

// addedProperties lists the names that only the new schema has.
func (s schemaPair) addedProperties() []string {
	return missing(s.after.PropertyNames(), s.before.PropertyNames())
}

func (c *comparison) properties(s schemaPair) {
	for _, name := range s.before.PropertyNames() {
		child := s.property(name)
		if child.after != nil {
			c.schema(child)
			continue
		}
		c.explainField(child)
		c.report(fieldRemoved, s.declarationPos(), s.target, "field %q was removed", name).removed = name
	}
	if !s.before.PreserveUnknown {
		return
	}
	for _, name := range s.addedProperties() {
		child := s.property(name)
		if now := typeOf(child.after); now != "any" {
			c.reportAt(preservedFieldTyped, child, child.pos, "the field could hold any value, and now has type %s", now)
		}
	}
}

func (c *comparison) required(s schemaPair) {
	for _, name := range missing(s.after.Required, s.before.Required) {
		switch child := s.property(name); {
		case hasDefault(child.after):
			// The server applies defaults before it validates.
			f := c.report(requiredAdded, child.pos, child.target, "the field is now required, with a default")
			f.harmless = true
		case child.before == nil:
			c.reportAt(requiredAdded, child, child.pos, "the new field is required")
		default:
			c.reportAt(requiredAdded, child, child.pos, "the field is now required")
		}
	}
}

func (c *comparison) elements(s schemaPair) {
	switch child := s.element(); {
	case child.before != nil && child.after != nil:
		c.schema(child)
	case child.before != nil || child.after != nil:
		// If only one side were a map, the types would differ.
		c.keywordChanged(unclassified, s, "items")
	}
}

// impliedFormats say nothing that the type does not.
var impliedFormats = map[string]string{"integer": "int64", "number": "double"}

func (c *comparison) format(s schemaPair) {
	implied := impliedFormats[typeOf(s.before)]
	if cmp.Or(s.before.Format, implied) != cmp.Or(s.after.Format, implied) && !s.widensFormatOnly() {
		c.keywordChanged(formatChanged, s, "format")
	}
}

// widensFormatOnly reports whether an int32 became an int64 with the same bounds, which let no new value in.
func (s schemaPair) widensFormatOnly() bool {
	isKept := func(bound string) bool {
		return s.before.Keyword(bound) != nil && jsonval.Equal(s.before.Keyword(bound), s.after.Keyword(bound))
	}
	return s.before.Format == "int32" && cmp.Or(s.after.Format, "int64") == "int64" && isKept("minimum") &&
		isKept("maximum")
}

func (c *comparison) pattern(s schemaPair) {
	before, after := s.before.Pattern, s.after.Pattern
	if after == "" || before == after || canonicalPattern(before) == canonicalPattern(after) {
		return
	}
	if !matchesEnum(after, s.before.Enum) {
		c.keywordChanged(patternChanged, s, "pattern")
	}
}

// matchesEnum reports whether there is an enum, and a pattern matches all its strings.
func matchesEnum(pattern string, enum []any) bool {
	compiled, err := regexp.Compile(pattern)
	if err != nil || len(enum) == 0 {
		return false
	}
	return !slices.ContainsFunc(jsonval.Strings(enum), func(value string) bool { return !compiled.MatchString(value) })
}

// canonicalPattern formats equivalent patterns, such as `\d` and `[0-9]`, alike.
func canonicalPattern(pattern string) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return pattern
	}
	return parsed.String()
}

func (c *comparison) enum(s schemaPair) {
	before, after := jsonTexts(s.before.Enum), jsonTexts(s.after.Enum)
	pos := s.keywordPos("enum")
	switch {
	case len(before) == 0 && len(after) > 0:
		c.reportAt(enumNarrowed, s, pos, "values are now limited to %s", joinFew(after))
	case len(before) > 0 && len(after) == 0:
		c.reportAt(enumWidened, s, pos, "values are no longer limited to %s", joinFew(before))
	default:
		if lost := missing(before, after); len(lost) > 0 {
			c.reportAt(enumNarrowed, s, pos, "the enum lost %s", joinFew(lost))
		}
		if gained := missing(after, before); len(gained) > 0 {
			c.reportAt(enumWidened, s, pos, "the enum gained %s", joinFew(gained))
		}
	}
}

func (c *comparison) defaults(s schemaPair) {
	switch before, after := s.before.Default, s.after.Default; {
	case jsonval.Equal(before, after):
	case before == nil:
		c.keywordChanged(defaultAdded, s, "default")
	case after == nil:
		c.keywordChanged(defaultRemoved, s, "default")
	default:
		c.keywordChanged(defaultChanged, s, "default")
	}
}

// keptValues compares whether the server keeps nulls and unknown fields.
func (c *comparison) keptValues(s schemaPair) {
	if s.before.Nullable && !s.after.Nullable {
		c.reportAt(nullableRemoved, s, s.keywordPos("nullable"), "the value is no longer nullable")
	}
	// The server drops a null that is not allowed, and checks one that is against the enum.
	if !s.before.Nullable && s.after.Nullable && s.after.Enum != nil && !slices.Contains(s.after.Enum, nil) {
		c.report(enumNarrowed, s.keywordPos("nullable"), s.target, "null was dropped, and the enum now refuses it")
	}
	if s.before.PreserveUnknown && !s.after.PreserveUnknown {
		c.reportAt(preserveRemoved, s, s.keywordPos(openapi.PreserveUnknown), "unknown fields are no longer preserved")
	}
}

// merging compares how server-side apply treats a value.
func (c *comparison) merging(s schemaPair) {
	before, after := cmp.Or(s.before.MapType, "granular"), cmp.Or(s.after.MapType, "granular")
	if before != after {
		c.reportAt(mapTypeChanged, s, s.keywordPos(openapi.MapType), "map type changed from %s to %s", before, after)
	}
	before, after = cmp.Or(s.before.ListType, "atomic"), cmp.Or(s.after.ListType, "atomic")
	oldKeys, keys := slices.Sorted(slices.Values(s.before.ListMapKeys)), slices.Sorted(slices.Values(s.after.ListMapKeys))
	switch {
	case before != after:
		c.reportAt(listTypeChanged, s, s.keywordPos(openapi.ListType), "list type changed from %s to %s", before, after)
	case !slices.Equal(oldKeys, keys):
		c.keywordChanged(listTypeChanged, s, openapi.ListMapKeys)
	}
}

package markers

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// express adds the markers that bring what is built closest to what is wanted, for the value and for a list's items.
func (s *declaration) express(want jsonval.Object, schema *model.Schema, at level) {
	s.Markers = append(s.Markers, s.built.express(want, at)...)
	// Item markers need the list to be written out in the declaration.
	if b := s.built; b.open && b.elem != nil && b.keywords["type"] == "array" && schema.Element() != nil {
		s.Markers = append(s.Markers, b.elem.express(wanted(schema.Element()), onItems)...)
	}
}

func (b *built) express(want jsonval.Object, at level) (lines []string) {
	missing := b.missing(want)
	wireType, _ := want["type"].(string)
	if !b.open && b.keywords["type"] != want["type"] {
		// The `type` of the named type stays, and the markers are checked against it.
		wireType, _ = b.keywords["type"].(string)
	}
	target := target{
		level: at, wireType: wireType, intOrString: want[openapi.IntOrString] == true,
		isStruct: b.fields != nil, untyped: b.untyped,
	}
	expressed, needsType := jsonval.Object{}, false
	for _, keyword := range keywords {
		value, isMissing := missing[keyword.name]
		if !isMissing || keyword.places&at == 0 || !keyword.suits(target) {
			continue
		}
		if formatted := keyword.format(target, value); formatted != nil {
			lines, expressed[keyword.name] = append(lines, formatted...), value
			needsType = needsType || len(keyword.types) > 0
		}
	}
	b.merge(expressed)
	switch {
	case !needsType || !b.untyped || expressed[openapi.IntOrString] != nil:
	case target.intOrString:
		lines = slices.Insert(lines, 0, at.prefix()+"XIntOrString")
	default:
		lines = slices.Insert(lines, 0, at.prefix()+"Type="+wireType)
	}
	return lines
}

// missing returns the keywords that b lacks and that markers could give it. "" asks for one to be removed.
func (b *built) missing(want jsonval.Object) jsonval.Object {
	missing := b.keywordsOfUse(want)
	for name, value := range want {
		old, has := b.keywords[name]
		if !jsonval.Equal(old, value) && (!has || b.open || isReplaced(name)) {
			missing[name] = value
		}
	}
	for _, name := range []string{"type", "format"} {
		if b.open && want[name] == nil && b.keywords[name] != nil {
			missing[name] = ""
		}
	}
	if missing[openapi.ListMapKeys] != nil {
		missing[openapi.ListType] = want[openapi.ListType]
	}
	delete(missing, openapi.Validations)
	rules, given := jsonval.Get[[]any](want[openapi.Validations]), jsonval.Get[[]any](b.keywords[openapi.Validations])
	if own := len(rules) - len(given); own > 0 && slices.EqualFunc(rules[own:], given, jsonval.Equal) {
		missing[openapi.Validations] = rules[:own]
	}
	return missing
}

// keywordsOfUse recognises the allOf that controller-gen makes of a type's keywords and a use's, and returns the use's.
func (b *built) keywordsOfUse(want jsonval.Object) jsonval.Object {
	pair := jsonval.Get[[]any](want["allOf"])
	if b.open || len(pair) != 2 || b.keywords["allOf"] != nil {
		return jsonval.Object{}
	}
	first, second := jsonval.Get[jsonval.Object](pair[0]), jsonval.Get[jsonval.Object](pair[1])
	for name, value := range first {
		if want[name] != nil || second[name] == nil || name == "enum" || !jsonval.Equal(b.keywords[name], value) {
			return jsonval.Object{}
		}
	}
	if len(first) == 0 || len(first) != len(second) {
		return jsonval.Object{}
	}
	return maps.Clone(second)
}

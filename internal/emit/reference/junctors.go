package reference

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// junctors words allOf, anyOf, oneOf and not where they make a union of fields, and else shows them as they are.
func junctors(schema jsonval.Object) []string {
	var found []string
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "not"} {
		if words := asUnions(keyword, jsonval.Get[[]any](schema[keyword])); words != nil {
			found = append(found, words...)
		} else if schema[keyword] != nil {
			found = append(found, keyword+" "+literal(schema[keyword]))
		}
	}
	return found
}

// asUnions returns nil unless the operands of a junctor say nothing but which fields are set.
func asUnions(keyword string, operands []any) []string {
	if keyword == "allOf" {
		var all []string
		for _, operand := range operands {
			keyword, inner := soleKeyword(operand)
			words := asUnions(keyword, jsonval.Get[[]any](inner))
			if words == nil {
				return nil
			}
			all = append(all, words...)
		}
		return all
	}
	union := map[string]string{"anyOf": "atLeastOneOf", "oneOf": "exactlyOneOf"}[keyword]
	// A protobuf oneof has one more operand, for none of the others.
	for i, operand := range operands {
		others := slices.Delete(slices.Clone(operands), i, i+1)
		if keyword == "oneOf" && jsonval.Equal(operand, jsonval.Object{"not": jsonval.Object{"anyOf": others}}) {
			union, operands = "atMostOneOf", others
			break
		}
	}
	var members []string
	for _, operand := range operands {
		if keyword, names := soleKeyword(operand); keyword == "required" && len(jsonval.Strings(names)) == 1 {
			members = append(members, jsonval.Strings(names)...)
		}
	}
	if union == "" || len(members) == 0 || len(members) < len(operands) {
		return nil
	}
	return []string{unionPhrases[union] + each(members, code)}
}

// soleKeyword returns the keyword of a schema that has only one, and its value.
func soleKeyword(schema any) (keyword string, value any) {
	if keywords := jsonval.Keys(jsonval.Get[jsonval.Object](schema)); len(keywords) == 1 {
		return keywords[0], jsonval.Get[any](schema, keywords[0])
	}
	return "", nil
}

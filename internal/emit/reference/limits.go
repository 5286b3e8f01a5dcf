package reference

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// phrases words the keywords that limit a value, in the order in which they are shown.
var phrases = []struct{ keyword, text string }{
	{"minimum", "Minimum %s"}, {"maximum", "Maximum %s"}, {"multipleOf", "Multiple of %s"},
	{"minLength", "Length at least %s"}, {"maxLength", "Length at most %s"},
	{"minItems", "Items: at least %s"}, {"maxItems", "Items: at most %s"},
	{"minProperties", "Entries: at least %s"}, {"maxProperties", "Entries: at most %s"},
}

var flags = []struct {
	keyword string
	value   any
	text    string
}{
	{"nullable", true, "May be null"},
	{openapi.EmbeddedResource, true, "A whole Kubernetes object"},
	{openapi.MapType, "atomic", "Replaced as a whole"},
}

var unionPhrases = map[string]string{
	"exactlyOneOf": "Exactly one of ", "atMostOneOf": "At most one of ", "atLeastOneOf": "At least one of ",
}

// stated returns the keywords worth showing at a use of a type, which leaves out those that only restate
// a duration, a quantity or the like.
func stated(s *model.Schema) jsonval.Object {
	keywords, implied := s.Effective(), jsonval.Object(nil)
	for base := s; base != nil && implied == nil; base = base.Base {
		switch {
		case slices.Contains(namedLeaves, base.Shorthand):
			implied = shorthand.Keywords(base.Shorthand)
		case base.Type != nil && base.Type.Package.External && base.Type.Opaque:
			implied = base.Base.Effective()
		}
	}
	if jsonval.Equal(keywords["anyOf"], shorthand.IntOrStringForms) {
		delete(keywords, "anyOf")
	}
	maps.DeleteFunc(keywords, func(name string, value any) bool { return jsonval.Equal(implied[name], value) })
	return keywords
}

// limits lists, in Markdown, what a value must satisfy besides its type and its CEL rules.
func limits(s *model.Schema) []string {
	keywords := stated(s)
	var found []string
	if s.IsImmutable() {
		found = append(found, "Immutable")
	}
	if enum := jsonval.Get[[]any](keywords["enum"]); enum != nil {
		found = append(found, "One of "+each(enum, literal))
	}
	for _, phrase := range phrases {
		if value, ok := keywords[phrase.keyword]; ok {
			text := phrase.text
			if phrase.keyword == "minimum" && keywords["exclusiveMinimum"] == true {
				text = "Above %s"
			} else if phrase.keyword == "maximum" && keywords["exclusiveMaximum"] == true {
				text = "Below %s"
			}
			found = append(found, fmt.Sprintf(text, jsonval.Text(value)))
		}
	}
	for _, bound := range s.AllBounds() {
		words := shorthand.BoundInWords(bound)
		found = append(found, strings.ToUpper(words[:1])+words[1:])
	}
	if s.With != nil {
		found = append(found, "Differs with the gate "+each(s.With, code))
	}
	if pattern := jsonval.Get[string](keywords["pattern"]); pattern != "" {
		found = append(found, "Pattern "+code(pattern))
	}
	if keys := s.ListKeys(); keys != nil {
		found = append(found, "Keyed by "+each(keys, code))
	}
	for _, flag := range flags {
		if keywords[flag.keyword] == flag.value {
			found = append(found, flag.text)
		}
	}
	if keywords[openapi.PreserveUnknown] == true && s.Underlying().Shape != model.Leaf {
		found = append(found, "Keeps unknown fields")
	}
	return append(found, combinations(s, keywords)...)
}

// combinations words the unions, and allOf, anyOf, oneOf and not.
func combinations(s *model.Schema, keywords jsonval.Object) []string {
	var found []string
	for _, union := range s.AllUnions() {
		if union.Keyword == model.Discriminated {
			for _, member := range union.Members {
				found = append(found, fmt.Sprintf("%s is set if and only if %s is %s", code(member.Value),
					code(union.Discriminator.Value), strings.ReplaceAll(each(union.ValuesOf(member.Value), code), "`, `", "` or `")))
			}
			continue
		}
		found = append(found, unionPhrases[union.Keyword]+each(union.Members, locatedCode))
	}
	return append(found, junctors(keywords)...)
}

// nested visits s and, if it is a collection, its elements at each depth.
func nested(s *model.Schema, visit func(s *model.Schema, depth int)) {
	seen := map[*model.Schema]bool{}
	for depth := 0; s != nil && !seen[s]; depth++ {
		seen[s] = true
		visit(s, depth)
		s = s.Element()
	}
}

// deepLimits is limits for a value and for its elements.
func deepLimits(s *model.Schema) []string {
	var found []string
	nested(s, func(s *model.Schema, depth int) {
		for _, limit := range limits(s) {
			if depth > 0 {
				limit = "Each: " + limit
			}
			found = append(found, limit)
		}
	})
	return found
}

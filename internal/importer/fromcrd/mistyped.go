package fromcrd

import (
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// tagMistyped gives a YAML tag to each number and boolean that a keyword has where the shape s takes text.
// Without the tag, a spec would read them as text.
func tagMistyped(keyword string, value *yamldoc.Node, s *shape) {
	constraints := func(schema *yamldoc.Node, of *shape) {
		for _, pair := range schema.Pairs {
			tagMistyped(pair.Key, pair.Value, of)
		}
	}
	if s == nil {
		return
	}
	switch keyword {
	case "default", "example":
		tagValue(value, s)
	case "enum":
		for _, item := range value.Items {
			tagValue(item, s)
		}
	case "allOf", "anyOf", "oneOf":
		for _, item := range value.Items {
			constraints(item, s)
		}
	case "not":
		constraints(value, s)
	case "items", "additionalProperties":
		constraints(value, s.member(openapi.Each))
	case "properties":
		for _, pair := range value.Pairs {
			constraints(pair.Value, s.member(pair.Key))
		}
	}
}

func tagValue(value *yamldoc.Node, s *shape) {
	if s == nil {
		return
	}
	switch value.Value.(type) {
	case int64:
		value.Tagged = s.keywords.Type == "string" && !s.keywords.IntOrString
	case bool, float64:
		value.Tagged = s.keywords.Type == "string" || s.keywords.IntOrString
	}
	for _, item := range value.Items {
		tagValue(item, s.member(openapi.Each))
	}
	for _, pair := range value.Pairs {
		tagValue(pair.Value, s.member(pair.Key))
	}
}

// member returns the shape of an element or a field, or nil.
func (s *shape) member(name string) *shape {
	if s.element != nil {
		return s.element.shape
	}
	if f := s.field(name); f != nil {
		return f.shape
	}
	return nil
}

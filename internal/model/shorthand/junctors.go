package shorthand

import (
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// UnionSchema returns the OpenAPI form of a union without a discriminator.
func UnionSchema(union model.Union) *openapi.Schema {
	var present []*openapi.Schema
	for _, member := range union.Members {
		present = append(present, &openapi.Schema{Required: []string{member.Value}})
	}
	switch union.Keyword {
	case "exactlyOneOf":
		return &openapi.Schema{OneOf: present}
	case "atLeastOneOf":
		return &openapi.Schema{AnyOf: present}
	}
	// No member is set together with a later one.
	var pairs []*openapi.Schema
	for i, member := range present[:len(present)-1] {
		pairs = append(pairs, &openapi.Schema{Required: member.Required, AnyOf: present[i+1:]})
	}
	return &openapi.Schema{Not: &openapi.Schema{AnyOf: pairs}}
}

// MemberSchema returns the OpenAPI form of MemberRule.
func MemberSchema(union model.Union, member string) *openapi.Schema {
	name := union.Discriminator.Value
	present, selected := &openapi.Schema{Required: []string{member}}, &openapi.Schema{Required: []string{name}}
	selected.SetProperty(name, &openapi.Schema{Enum: jsonval.List(union.ValuesOf(member))})
	// Exactly one of these holds if both or neither of present and selected do.
	return &openapi.Schema{OneOf: []*openapi.Schema{present, {Not: selected}}}
}

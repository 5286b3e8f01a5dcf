// Package values takes a schema, and proposes strings and numbers for it. A proposal is likely to be valid, but the
// caller must validate it.
package values

import (
	"math"

	"github.com/kindsmith/kindsmith/internal/openapi"
)

// MaxLength bounds the strings that are proposed.
const MaxLength = 1 << 16

// Limit returns a limit such as MinLength as an int, or fallback if it is not set.
func Limit(limit *int64, fallback int) int {
	if limit == nil {
		return fallback
	}
	return int(min(*limit, math.MaxInt32))
}

// Fit pads or cuts text to the schema's minLength and maxLength.
func Fit(schema *openapi.Schema, text string) string {
	runes := []rune(text)
	for minLength := min(Limit(schema.MinLength, 0), MaxLength); len(runes) < minLength; {
		runes = append(runes, 'x')
	}
	return string(runes[:min(len(runes), max(0, Limit(schema.MaxLength, MaxLength)))])
}

// Overlay returns a copy of a scalar's schema with the keywords of another, such as one branch of its anyOf.
func Overlay(schema, branch *openapi.Schema) *openapi.Schema {
	merged := schema.Clone()
	for name, value := range branch.Keywords() {
		_ = merged.SetKeyword(name, value) // A value that comes from a schema has the right type.
	}
	return merged
}

// AllowsAnyKey reports whether an object keeps keys that its schema does not name.
func AllowsAnyKey(schema *openapi.Schema) bool {
	return schema.AdditionalProperties != nil || schema.PreserveUnknown ||
		schema.AllowsAdditional != nil && *schema.AllowsAdditional
}

package model

import (
	"regexp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// ZeroValues has the JSON of a Go zero value, by its OpenAPI type.
var ZeroValues = map[string]any{"string": "", "boolean": false, "integer": int64(0), "number": int64(0)}

// Admits reports whether the keywords of s let a zero scalar pass.
func (s *Schema) Admits(value any) bool {
	if enum := jsonval.Get[[]any](s.Value("enum")); enum != nil &&
		!slices.ContainsFunc(enum, func(item any) bool { return jsonval.Equal(item, value) }) {
		return false
	}
	if value == "" {
		matches, err := regexp.MatchString(s.Text("pattern"), "")
		return (matches || err != nil) && jsonval.Get[int64](s.Value("minLength")) == 0
	}
	low, hasLow := jsonval.Number(s.Value("minimum"))
	high, hasHigh := jsonval.Number(s.Value("maximum"))
	return (!hasLow || low < 0 || low == 0 && !s.Flag("exclusiveMinimum")) &&
		(!hasHigh || high > 0 || high == 0 && !s.Flag("exclusiveMaximum"))
}

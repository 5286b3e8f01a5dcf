package resolve

import (
	"regexp"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// zero describes the JSON of a Go zero value.
type zero struct {
	// valid errs toward true: only what is sure to be rejected counts as invalid.
	valid bool
	// empty is set for {}.
	empty bool
}

// zeroCache has the zero value of each struct that has been looked at.
type zeroCache map[*model.Schema]zero

// of describes the zero value of the Go type of s, leaving aside a pointer to it.
func (c zeroCache) of(s *model.Schema) zero {
	held := s.GoStructure()
	switch {
	case held == nil:
		isNull := slices.Contains([]string{model.RawExtension, model.JSON, model.Time, model.MicroTime}, s.GoID())
		return zero{valid: !isNull}
	case s.IsGoCollection():
		return zero{valid: s.Flag("nullable")}
	case held.Shape == model.Leaf:
		return zero{valid: admits(s, zeroValues[model.Basics[held.Basic].Type])}
	}
	if known, ok := c[held]; ok {
		return known
	}
	// Stored first, so that the recursion ends for a struct that holds itself. That is reported later.
	result := zero{valid: true, empty: true}
	c[held] = result
	for _, field := range held.Fields {
		if field.OmitsZero() {
			continue
		}
		inner := zero{valid: field.Schema.Flag("nullable") || !field.Required}
		if !field.Schema.Nilable() {
			inner = c.of(field.Schema)
		}
		result = zero{valid: result.valid && inner.valid, empty: result.empty && field.Inline() && inner.empty}
	}
	c[held] = result
	return result
}

var zeroValues = map[string]any{"string": "", "boolean": false, "integer": int64(0), "number": int64(0)}

// admits reports whether the keywords of s let a zero scalar pass.
func admits(s *model.Schema, value any) bool {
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

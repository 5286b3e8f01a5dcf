package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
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
		return zero{valid: s.Admits(model.ZeroValues[model.Basics[held.Basic].Type])}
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

// Package guard takes the Go type of a value, and gives the OpenAPI keywords that keep out what it cannot decode, or
// decodes as another value. Guards are keywords and not CEL rules, so they use none of the cost budget.
package guard

import (
	"cmp"
	"math"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
)

// libraryTypes has the guards of the types that have a JSON form of their own.
var libraryTypes = map[string]*openapi.Schema{
	model.Time:         {Format: "date-time", Pattern: timePattern},
	model.MicroTime:    {Format: "date-time", Pattern: microTimePattern},
	"time.Time":        {Format: "date-time", Pattern: goTimePattern},
	model.Duration:     {Pattern: durationPattern},
	model.Quantity:     {Pattern: quantityPattern},
	model.GroupVersion: {Pattern: groupVersionPattern},
	model.IntStr:       {Minimum: openapi.Int(math.MinInt32), Maximum: openapi.Int(math.MaxInt32)},
}

// For returns the guard of a value s that Go holds in the type of held, or nil if it needs none.
// quoted is set for a field with the JSON option "string".
func For(s, held *model.Schema, quoted bool, target release.Release) *openapi.Schema {
	structure := held.GoStructure()
	if structure == nil {
		return libraryTypes[held.GoID()]
	}
	basic, isBasic := model.Basics[structure.Basic]
	switch format := s.Text("format"); {
	case !isBasic:
		return nil
	case structure.Basic == "[]byte":
		return &openapi.Schema{Format: "byte"}
	case quoted:
		return &openapi.Schema{Pattern: quotedPattern(basic)}
	case s.Value("enum") != nil, basic.Type != "integer" && structure.Basic != "float32":
		return nil
	case structure.Basic == "float32":
		return &openapi.Schema{Minimum: openapi.Float(-math.MaxFloat32), Maximum: openapi.Float(math.MaxFloat32)}
	case basic.Bits == 64 && basic.Unsigned:
		return &openapi.Schema{Minimum: openapi.Int(0)}
	case basic.Bits == 64, basic == model.Basics["int32"] && format == "int32" && target.Has(release.NumberFormats):
		return nil
	case basic.Unsigned:
		return &openapi.Schema{Minimum: openapi.Int(0), Maximum: openapi.Int(1<<basic.Bits - 1)}
	}
	return &openapi.Schema{Minimum: openapi.Int(-1 << (basic.Bits - 1)), Maximum: openapi.Int(1<<(basic.Bits-1) - 1)}
}

// NotEmpty returns the guard of a field that Go holds in goField. It also keeps out an empty value that Go would leave
// out, where the server would then miss the field or fill in another value.
func NotEmpty(field, goField *model.Field) *openapi.Schema {
	s, structure := field.Schema, goField.Schema.GoStructure()
	if structure == nil || goField.Schema.Pointer || !goField.OmitsZero() {
		return s.Guard
	}
	// "omitzero" keeps an empty list or map.
	isMissed := field.Required && slices.Contains(goField.JSONOptions, "omitempty")
	guard, one := *cmp.Or(s.Guard, &openapi.Schema{}), int64(1)
	switch {
	case structure.Basic == "string" && s.Admits("") && (field.Required || s.Text("default") != ""):
		guard.MinLength = &one
	case structure.Shape == model.List && isMissed:
		guard.MinItems = &one
	case structure.Shape == model.Map && isMissed:
		guard.MinProperties = &one
	default:
		return s.Guard
	}
	return &guard
}

// looserPatterns are kindsmith's and controller-gen's own, which a guard takes the place of.
var looserPatterns = []string{
	"", shorthand.DurationPattern, shorthand.QuantityPattern, shorthand.UpstreamQuantityPattern,
}

// Add makes node at least as strict as a guard, and reports whether that changed it.
func Add(node, guard *openapi.Schema) (changed bool) {
	was := *node
	if guard.Minimum != nil && (node.Minimum == nil || node.Minimum.Compare(guard.Minimum) < 0) {
		node.Minimum, node.ExclusiveMinimum = guard.Minimum, false
	}
	if guard.Maximum != nil && (node.Maximum == nil || node.Maximum.Compare(guard.Maximum) > 0) {
		node.Maximum, node.ExclusiveMaximum = guard.Maximum, false
	}
	raise := func(size **int64, least *int64) {
		if least != nil && (*size == nil || **size < *least) {
			*size, changed = least, true
		}
	}
	raise(&node.MinLength, guard.MinLength)
	raise(&node.MinItems, guard.MinItems)
	raise(&node.MinProperties, guard.MinProperties)
	// Under allOf, a format does not change the type that CEL rules see.
	isFormat := func(s *openapi.Schema) bool { return s.Format == guard.Format }
	if guard.Format != "" && !isFormat(node) && !slices.ContainsFunc(node.AllOf, isFormat) {
		node.AllOf = append(slices.Clip(node.AllOf), &openapi.Schema{Format: guard.Format})
	}
	isPattern := func(s *openapi.Schema) bool { return s.Pattern == guard.Pattern }
	switch {
	case guard.Pattern == "", isPattern(node), slices.ContainsFunc(node.AllOf, isPattern):
	case slices.Contains(looserPatterns, node.Pattern):
		node.Pattern = guard.Pattern
	default:
		node.AllOf = append(slices.Clip(node.AllOf), &openapi.Schema{Pattern: guard.Pattern})
	}
	return changed || node.Minimum != was.Minimum || node.Maximum != was.Maximum || node.Pattern != was.Pattern ||
		len(node.AllOf) != len(was.AllOf)
}

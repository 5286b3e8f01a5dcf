package randobject

import (
	"math"
	"regexp"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/values"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

var (
	edgeIntegers = []int64{0, 0, 1, -1, 7, 255, math.MaxInt32, math.MinInt32, math.MaxInt32 + 1, 1<<53 + 1, math.MaxInt64, math.MinInt64}
	edgeNumbers  = []float64{0, 0, 1, -1, 0.1, -2.5, 1e-9, 1e21, 16777217, math.MaxFloat64, math.SmallestNonzeroFloat64}
	edgeKeys     = []string{"a", "b", "Name", "example.com/key", "0", "with space", "ü", "-"}
	edgeStrings  = []string{"", "", "a", "example", "null", "true", "0", " ", "<&>", "line\nbreak", `"\`, "µ☃𝄞"}
	// measures are durations, quantities and percentages, for the patterns that admit them.
	measures = []string{
		"0", "0s", "4h", "90m", "1.5h", "1h0m0s", "-30s", "+5s", ".5s", "1.5µs", "100us", "1ns", "2d", "2562047h", "9999999h",
		"1000m", "1Gi", "1024Mi", "0.1", "1e3", "1E-3", "1e2.5", "+1k", "-1", "1.", "1n", "8Ei", "123456789012345678901234567890", "50%",
	}
)

func (m *maker) scalar(schema jsonval.Object) any {
	if enum := jsonval.Get[[]any](schema["enum"]); len(enum) > 0 {
		return pick(m, enum)
	}
	kind := schema["type"]
	if kind == nil && schema[openapi.IntOrString] == true {
		kind = pick(m, []string{"integer", "string"})
	}
	switch kind {
	case "boolean":
		return m.oneIn(2)
	case "integer":
		return values.Integer(schema, pick(m, edgeIntegers))
	case "number":
		return values.Number(schema, pick(m, edgeNumbers))
	case "string":
		return m.text(schema)
	}
	// The server drops a null that the schema does not allow.
	for {
		if value := m.free(0); value != nil {
			return value
		}
	}
}

func (m *maker) text(schema jsonval.Object) string {
	options := values.OfFormat(jsonval.Get[string](schema["format"]))
	pattern := jsonval.Get[string](schema["pattern"])
	matcher, err := regexp.Compile(pattern)
	if pattern == "" || err != nil {
		if options != nil {
			return pick(m, options)
		}
		return values.Fit(schema, pick(m, edgeStrings))
	}
	fits := func(text string) bool { return matcher.MatchString(text) && values.Fit(schema, text) == text }
	if options == nil && m.oneIn(2) {
		options = slices.Concat(edgeStrings, measures)
	}
	if options = slices.DeleteFunc(slices.Clone(options), func(text string) bool { return !fits(text) }); len(options) > 0 {
		return pick(m, options)
	}
	const tries = 5
	minLength := values.Limit(schema, "minLength", 0)
	for range tries {
		if text, _ := values.Matching(pattern, minLength, m.rng); fits(text) {
			return text
		}
	}
	text, _ := values.Matching(pattern, minLength, nil)
	return text
}

// free makes any JSON value.
func (m *maker) free(depth int) any {
	const scalarKinds, allKinds, deepest = 5, 7, 2
	kinds := allKinds
	if depth > deepest {
		kinds = scalarKinds
	}
	switch m.rng.IntN(kinds) {
	case 0:
		return nil
	case 1:
		return m.oneIn(2)
	case 2:
		return pick(m, edgeIntegers)
	case 3:
		return values.Number(nil, pick(m, edgeNumbers))
	case 4:
		return pick(m, edgeStrings)
	case 5:
		list := []any{}
		for range m.rng.IntN(3) {
			list = append(list, m.free(depth+1))
		}
		return list
	}
	object := jsonval.Object{}
	for range m.rng.IntN(3) {
		object[pick(m, edgeKeys)] = m.free(depth + 1)
	}
	return object
}

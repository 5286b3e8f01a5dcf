package randobject

import (
	"math"
	"regexp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/values"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var (
	edgeIntegers = []int64{
		0, 0, 1, -1, 7, 255, math.MaxInt32, math.MinInt32, math.MaxInt32 + 1, 1<<53 + 1, math.MaxInt64, math.MinInt64,
	}
	edgeNumbers = []float64{0, 0, 1, -1, 0.1, -2.5, 1e-9, 1e21, 16777217, math.MaxFloat64, math.SmallestNonzeroFloat64}
	edgeKeys    = []string{"a", "b", "Name", "example.com/key", "0", "with space", "ü", "-"}
	edgeStrings = []string{"", "", "a", "example", "null", "true", "0", " ", "<&>", "line\nbreak", `"\`, "µ☃𝄞"}
	// edgeAmounts are durations, quantities and percentages, for the patterns that match them.
	edgeAmounts = []string{
		"0", "0s", "4h", "90m", "1.5h", "1h0m0s", "-30s", "+5s", ".5s", "1.5µs", "100us", "1ns",
		"2d", "2562047h", "9999999h", "1000m", "1Gi", "1024Mi", "0.1", "1e3", "1E-3", "1e2.5",
		"+1k", "-1", "1.", "1n", "8Ei", "123456789012345678901234567890", "50%", "1000E", "0.1n", "7.9Ei",
	}
	// edgeTimes all have the format date-time, as the server reads it.
	edgeTimes = []string{
		"2024-01-02T03:04:05.5Z", "2024-01-02T03:04:05.000001Z", "2024-01-02T03:04:05.123456+05:30",
		"2024-01-02t03:04:05z", "2024-01-02T03:04:05+25:00", "2024-01-02T03:04:05,5Z", "0001-01-01T00:00:00Z",
		"0000-01-01T00:00:00+01:00", "9999-12-31T23:59:59-01:00", "1969-12-31T23:59:59.999999Z",
	}
)

func (g *generator) scalar(schema *openapi.Schema) any {
	if len(schema.Enum) > 0 {
		return pick(g, schema.Enum)
	}
	typ := schema.Type
	if typ == "" && schema.IntOrString {
		typ = pick(g, []string{"integer", "string"})
	}
	switch typ {
	case "boolean":
		return g.oneIn(2)
	case "integer":
		return values.Integer(schema, pick(g, edgeIntegers))
	case "number":
		return values.Number(schema, pick(g, edgeNumbers))
	case "string":
		return g.text(schema)
	}
	// The server drops a null that the schema does not allow.
	for {
		value := g.anyJSON(0)
		if value != nil {
			return value
		}
	}
}

func (g *generator) text(schema *openapi.Schema) string {
	options := values.OfFormat(schema.Format)
	if schema.Format == "date-time" && schema.Pattern != "" {
		options = slices.Concat(options, edgeTimes)
	}
	pattern := schema.Pattern
	matcher, err := regexp.Compile(pattern)
	if pattern == "" || err != nil {
		if options != nil {
			return pick(g, options)
		}
		return values.Fit(schema, pick(g, edgeStrings))
	}
	fits := func(text string) bool { return matcher.MatchString(text) && values.Fit(schema, text) == text }
	if options == nil && g.oneIn(2) {
		options = slices.Concat(edgeStrings, edgeAmounts)
	}
	options = slices.DeleteFunc(slices.Clone(options), func(text string) bool { return !fits(text) })
	if len(options) > 0 {
		return pick(g, options)
	}
	const tries = 5
	minLength := values.Limit(schema.MinLength, 0)
	for range tries {
		text, _ := values.Matching(pattern, minLength, g.rng)
		if fits(text) {
			return text
		}
	}
	text, _ := values.Matching(pattern, minLength, nil)
	return text
}

// anyJSON makes any JSON value.
func (g *generator) anyJSON(depth int) any {
	const scalarKinds, allKinds, maxDepth = 5, 7, 2
	kinds := allKinds
	if depth > maxDepth {
		kinds = scalarKinds
	}
	switch g.rng.IntN(kinds) {
	case 0:
		return nil
	case 1:
		return g.oneIn(2)
	case 2:
		return pick(g, edgeIntegers)
	case 3:
		return values.Number(&openapi.Schema{}, pick(g, edgeNumbers))
	case 4:
		return pick(g, edgeStrings)
	case 5:
		list := []any{}
		for range g.rng.IntN(3) {
			list = append(list, g.anyJSON(depth+1))
		}
		return list
	}
	object := jsonval.Object{}
	for range g.rng.IntN(3) {
		object[pick(g, edgeKeys)] = g.anyJSON(depth + 1)
	}
	return object
}

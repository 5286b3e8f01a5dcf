package samples

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/values"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// placeholder is the text of a string about which nothing is known.
const placeholder = "example"

// byName has a likely value for a property whose name ends in a word.
var byName = []struct {
	ending string
	value  any
}{
	{"apiversion", "v1"}, {"kind", "Example"}, {"namespace", "default"}, {"image", "registry.example.com/app:1.0"},
	{"url", "https://example.com"}, {"uri", "https://example.com"}, {"endpoint", "https://example.com"},
	{"host", "example.com"}, {"hostname", "example.com"}, {"email", "user@example.com"}, {"path", "/example"},
	{"schedule", "0 * * * *"}, {"timeout", "30s"}, {"interval", "30s"}, {"duration", "30s"},
	{"cpu", "500m"}, {"memory", "1Gi"}, {"port", int64(8080)},
}

// byGoType has a value that decodes, for Go types that take less than their schema may admit.
var byGoType = map[string]any{model.Duration: "30s", model.Quantity: "1Gi"}

// common strings satisfy the usual patterns and CEL functions, and read better than what a pattern spells.
var common = []string{
	"30s", "1Gi", "example.com", "https://example.com", "/example", "Example", "example.com/name",
	"192.0.2.1", "192.0.2.0/24", "2001:db8::1", "user@example.com", "1.0.0", "v1", "50%", "1h", "1", "",
}

// scalars yields the distinct valid values of a scalar, the most fitting first. It goes on for at least count proposals.
func (n *node) scalars(hints clues, count int) iter.Seq[any] {
	return func(yield func(any) bool) {
		seen := map[string]bool{}
		for value := range n.proposals(hints, count) {
			key := jsonval.Text(value)
			if seen[key] {
				continue
			}
			seen[key] = true
			if _, tried := n.accepted[key]; !tried {
				n.accepted[key] = len(n.check(value)) == 0
			}
			if n.accepted[key] && !yield(value) {
				return
			}
		}
	}
}

func (n *node) proposals(hints clues, count int) iter.Seq[any] {
	return func(yield func(any) bool) {
		all := func(proposed ...any) bool {
			return !slices.ContainsFunc(proposed, func(value any) bool { return value != nil && !yield(value) })
		}
		if !all(n.schema["example"], n.schema["default"]) {
			return
		}
		if enum := jsonval.Get[[]any](n.schema["enum"]); enum != nil {
			// An empty string usually stands for no choice.
			_ = all(slices.DeleteFunc(slices.Clone(enum), func(value any) bool { return value == "" })...) && all(enum...)
			return
		}
		if !all(n.likely()) {
			return
		}
		for _, schema := range branches(n.schema) {
			for _, propose := range proposers(schema) {
				if !all(propose(schema, hints, count)...) {
					return
				}
			}
		}
	}
}

// likely returns what the node's Go type or its name suggests, or nil.
func (n *node) likely() any {
	for _, entry := range byName {
		if strings.HasSuffix(strings.ToLower(n.name), entry.ending) {
			return entry.value
		}
	}
	if n.stated != nil {
		return byGoType[n.stated.GoID()]
	}
	return nil
}

// branches returns a scalar's schema, with each branch of allOf, anyOf and oneOf laid over it in turn.
func branches(schema jsonval.Object) []jsonval.Object {
	var all []jsonval.Object
	for _, keyword := range combinators {
		for _, branch := range jsonval.Get[[]any](schema[keyword]) {
			for _, inner := range branches(jsonval.Get[jsonval.Object](branch)) {
				merged := maps.Clone(schema)
				maps.Copy(merged, inner)
				all = append(all, merged)
			}
		}
	}
	return append([]jsonval.Object{schema}, all...)
}

// A proposer suggests values of one type.
type proposer func(schema jsonval.Object, hints clues, count int) []any

func proposers(schema jsonval.Object) []proposer {
	texts := []proposer{plainTexts, textsFromClues, numberedTexts}
	switch {
	case schema["type"] == "boolean":
		return []proposer{func(jsonval.Object, clues, int) []any { return []any{true, false} }}
	case schema["type"] == "integer", schema["type"] == "number":
		return []proposer{numbers}
	case schema[openapi.IntOrString] == true && schema["pattern"] == nil:
		return append([]proposer{numbers}, texts...)
	case schema[openapi.IntOrString] == true:
		return append(texts, numbers)
	}
	return texts
}

func numbers(schema jsonval.Object, hints clues, count int) []any {
	nearest := func(wanted float64) any {
		if schema["type"] == "number" {
			return values.Number(schema, wanted)
		}
		return values.Integer(schema, int64(min(max(wanted, -1<<62), 1<<62)))
	}
	first, _ := jsonval.Number(nearest(1))
	step, _ := jsonval.Number(schema["multipleOf"])
	if step == 0 {
		step = 1
	}
	proposed := []any{nearest(1), nearest(first + step), nearest(0)}
	for _, number := range hints.numbers {
		proposed = append(proposed, nearest(number), nearest(number+step), nearest(number-step), nearest(number+0.5))
	}
	for i := range count + 1 {
		distance := float64(i+1) * step
		proposed = append(proposed, nearest(first+distance+step), nearest(first-distance), nearest(1/math.Pow(2, float64(i+1))))
	}
	return proposed
}

func plainTexts(schema jsonval.Object, _ clues, count int) []any {
	texts := slices.Concat(values.OfFormat(jsonval.Get[string](schema["format"])), []string{values.Fit(schema, placeholder)})
	for i := range count - 1 {
		texts = append(texts, fmt.Sprint(placeholder, i+2))
	}
	if pattern := jsonval.Get[string](schema["pattern"]); pattern != "" {
		texts = append(texts, common[:len(common)-1]...)
		if text, ok := values.Matching(pattern, max(1, values.Limit(schema, "minLength", 0)), nil); ok {
			texts = append(texts, text, values.Fit(schema, text))
		}
	}
	return jsonval.List(texts)
}

// textsFromClues tries each literal as the value, as its start, as its end and as its pattern, and each number as its length.
func textsFromClues(schema jsonval.Object, hints clues, _ int) []any {
	texts := slices.Concat(hints.texts, common)
	for _, text := range hints.texts {
		texts = append(texts, values.Fit(schema, text+placeholder), placeholder+text)
		if matching, ok := values.Matching(text, values.Limit(schema, "minLength", 0), nil); ok {
			texts = append(texts, matching)
		}
		for _, end := range hints.texts[:min(len(hints.texts), 3)] {
			texts = append(texts, text+placeholder+end)
		}
	}
	const longest = 256
	for _, length := range hints.numbers {
		if length >= 0 && length <= longest {
			texts = append(texts, strings.Repeat("x", int(length)), strings.Repeat("x", int(length)+1))
		}
	}
	return jsonval.List(texts)
}

// numberedTexts supplies distinct values where a set's items must be short, and other ways through a pattern.
func numberedTexts(schema jsonval.Object, _ clues, count int) []any {
	var texts []any
	pattern := jsonval.Get[string](schema["pattern"])
	rng := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The same input has to give the same sample.
	const spare = 8
	for i := range 2*count + spare {
		texts = append(texts, values.Fit(schema, fmt.Sprint(i)))
		if text, ok := values.Matching(pattern, values.Limit(schema, "minLength", 0), rng); ok && pattern != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

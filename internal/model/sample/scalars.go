package sample

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/values"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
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

// byGoType has a value that decodes, for Go types that accept less than their schema may allow.
var byGoType = map[string]any{model.Duration: "30s", model.Quantity: "1Gi"}

// common strings satisfy the usual patterns and CEL functions, and read better than text made from a pattern.
var common = []string{
	"30s", "1Gi", "example.com", "https://example.com", "/example", "Example", "example.com/name",
	"192.0.2.1", "192.0.2.0/24", "2001:db8::1", "user@example.com", "1.0.0", "v1", "50%", "1h", "1",
}

// scalar returns the first valid proposal. If there is none, it fails with the problems of the first proposal.
func (n *node) scalar() *result {
	for value := range n.scalars(n.hints, 1) {
		return &result{value: value}
	}
	for value := range n.proposals(n.hints, 1) {
		return n.fail(n.validate(value))
	}
	return n.fail(nil)
}

// scalars yields the distinct valid values of a scalar, the most fitting first. It makes at least count proposals.
func (n *node) scalars(h hints, count int) iter.Seq[any] {
	return func(yield func(any) bool) {
		seen := map[string]bool{}
		for value := range n.proposals(h, count) {
			key := jsonval.Text(value)
			if seen[key] {
				continue
			}
			seen[key] = true
			if _, tried := n.accepted[key]; !tried {
				n.accepted[key] = n.accepts(value)
			}
			if n.accepted[key] && !yield(value) {
				return
			}
		}
	}
}

// proposals yields values to try for a scalar, the most fitting first.
func (n *node) proposals(h hints, count int) iter.Seq[any] {
	return func(yield func(any) bool) {
		yieldAll := func(proposed ...any) bool {
			for _, value := range proposed {
				if value != nil && !yield(value) {
					return false
				}
			}
			return true
		}
		if !yieldAll(n.schema.Example, n.schema.Default) {
			return
		}
		if enum := n.schema.Enum; enum != nil {
			// An empty string usually stands for no choice, so it comes last.
			nonEmpty := slices.DeleteFunc(slices.Clone(enum), func(value any) bool { return value == "" })
			yieldAll(append(nonEmpty, enum...)...)
			return
		}
		if !yieldAll(n.guess()) {
			return
		}
		for _, bound := range n.declared.AllBounds() {
			if !yieldAll(bound.Limit) {
				return
			}
		}
		if !yieldAll(between(n.declared.AllBounds())...) {
			return
		}
		for _, schema := range branches(n.schema) {
			for _, propose := range proposers(schema) {
				if !yieldAll(propose(schema, h, count)...) {
					return
				}
			}
		}
	}
}

// between proposes values that lie just within exclusive bounds.
func between(bounds []model.Bound) []any {
	var proposed []any
	for _, steps := range []int64{1e9, 1e6, 1} {
		for _, bound := range bounds {
			proposed = append(proposed, shorthand.Step(bound, steps), shorthand.Step(bound, -steps))
		}
	}
	return proposed
}

// guess returns what the node's Go type or its name suggests, or nil.
func (n *node) guess() any {
	// The operators of Kubernetes' selectors are in no enum.
	if n.name == "operator" && (strings.Contains(n.schema.Description, "NotIn") ||
		slices.ContainsFunc(n.path, isSelectorTerms)) {
		return "In"
	}
	for _, entry := range byName {
		if strings.HasSuffix(strings.ToLower(n.name), entry.ending) {
			return entry.value
		}
	}
	if n.declared != nil {
		return byGoType[n.declared.GoID()]
	}
	return nil
}

func isSelectorTerms(name string) bool { return name == "matchExpressions" || name == "matchFields" }

// branches returns a scalar's schema, and then the schema merged with each branch of allOf, anyOf and oneOf.
func branches(schema *openapi.Schema) []*openapi.Schema {
	all := []*openapi.Schema{schema}
	for _, branch := range slices.Concat(schema.AllOf, schema.AnyOf, schema.OneOf) {
		for _, inner := range branches(branch) {
			all = append(all, values.Overlay(schema, inner))
		}
	}
	return all
}

// A proposer suggests values of one type.
type proposer func(schema *openapi.Schema, h hints, count int) []any

func proposers(schema *openapi.Schema) []proposer {
	texts := []proposer{plainTexts, textsFromHints, numberedTexts}
	switch {
	case schema.Type == "boolean":
		return []proposer{func(*openapi.Schema, hints, int) []any { return []any{true, false} }}
	case schema.Type == "integer", schema.Type == "number":
		return []proposer{numbers}
	case schema.IntOrString && schema.Pattern == "":
		return append([]proposer{numbers}, texts...)
	case schema.IntOrString:
		return append(texts, numbers)
	}
	return texts
}

func numbers(schema *openapi.Schema, h hints, count int) []any {
	nearest := func(wanted float64) any {
		if schema.Type == "number" {
			return values.Number(schema, wanted)
		}
		return values.Integer(schema, int64(min(max(wanted, -1<<62), 1<<62)))
	}
	first, _ := jsonval.Number(nearest(1))
	step := cmp.Or(values.MultipleOf(schema), 1)
	proposed := []any{nearest(1), nearest(first + step), nearest(0)}
	for _, number := range h.numbers {
		proposed = append(proposed, nearest(number), nearest(number+step), nearest(number-step), nearest(number+0.5))
	}
	for i := range count + 1 {
		distance := float64(i+1) * step
		fraction := 1 / math.Pow(2, float64(i+1))
		proposed = append(proposed, nearest(first+distance+step), nearest(first-distance), nearest(fraction))
	}
	return proposed
}

func plainTexts(schema *openapi.Schema, _ hints, count int) []any {
	texts := slices.Concat(values.OfFormat(schema.Format), []string{values.Fit(schema, placeholder)})
	for i := range count - 1 {
		texts = append(texts, fmt.Sprint(placeholder, i+2))
	}
	if pattern := schema.Pattern; pattern != "" {
		texts = append(texts, common...)
		if text, ok := values.Matching(pattern, max(1, values.Limit(schema.MinLength, 0)), nil); ok {
			texts = append(texts, text, values.Fit(schema, text))
		}
	}
	return jsonval.List(texts)
}

// textsFromHints tries each literal as the value, as its start, as its end and as its pattern.
// It tries each number as its length.
func textsFromHints(schema *openapi.Schema, h hints, _ int) []any {
	texts := slices.Concat(h.texts, common, []string{""})
	for _, text := range h.texts {
		texts = append(texts, values.Fit(schema, text+placeholder), placeholder+text)
		if matching, ok := values.Matching(text, values.Limit(schema.MinLength, 0), nil); ok {
			texts = append(texts, matching)
		}
		for _, end := range h.texts[:min(len(h.texts), 3)] {
			texts = append(texts, text+placeholder+end)
		}
	}
	const longest = 256
	for _, length := range h.numbers {
		if length >= 0 && length <= longest {
			texts = append(texts, strings.Repeat("x", int(length)), strings.Repeat("x", int(length)+1))
		}
	}
	return jsonval.List(texts)
}

// numberedTexts supplies distinct values where a set's items must be short, and other matches of a pattern.
func numberedTexts(schema *openapi.Schema, _ hints, count int) []any {
	var texts []any
	pattern := schema.Pattern
	rng := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // The same input has to give the same sample.
	const extra = 8
	for i := range 2*count + extra {
		texts = append(texts, values.Fit(schema, fmt.Sprint(i)))
		text, ok := values.Matching(pattern, values.Limit(schema.MinLength, 0), rng)
		if ok && pattern != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

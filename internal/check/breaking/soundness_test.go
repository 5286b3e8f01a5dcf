package breaking

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// knobs are the choices of a random spec. Each fills one %s of knobSpec.
var knobs = [][]string{
	{
		"",
		", minimum: 0",
		", minimum: 1",
		", minimum: 0, exclusiveMinimum: true",
		", maximum: 3",
		", multipleOf: 2",
		", multipleOf: 4",
		", enum: [1, 2]",
		", default: 1",
	},
	{"", ", maxLength: 1", ", maxLength: 3", ", minLength: 1", ", enum: [x]", ", enum: [x, y]", ", nullable: true"},
	{"", ", maxItems: 1", ", minItems: 1", ", listType: set", ", default: []"},
	{"", ", d: bool", ", d: {type: bool, required: true}", ", d: {type: bool, default: true}"},
	{
		"",
		", exactlyOneOf: [a, b]",
		", exactlyOneOf: [a, b, d]",
		", atMostOneOf: [a, b]",
		", atMostOneOf: [a, b, c]",
		", atMostOneOf: [a, d]",
		", atLeastOneOf: [a, b]",
		", atLeastOneOf: [a, b, c]",
		", required: [a]",
		", maxProperties: 2",
		", preserveUnknownFields: true",
		", validations: ['!has(self.d) || has(self.a)']",
		", validations: ['has(self.a) == has(self.b)']",
		", validations: ['!has(self.a) || !(self.a > 1 || has(self.b) && self.b == \"x\")']",
		", validations: ['!has(self.a) || !(self.a > 1 && has(self.b) && self.b == \"x\")']",
		", not: {required: [a, d]}",
		", not: {required: [a], properties: {a: {minimum: 1}}}",
		", not: {required: [a, b], properties: {a: {minimum: 2}}}",
		", oneOf: [{required: [a]}, {required: [b]}]",
		", anyOf: [{required: [a]}, {required: [b]}]",
		", oneOf: [{required: [a]}, {required: [b]}, {required: [d]}]",
	},
}

const knobSpec = head + "kinds: {Box: {spec: {required: true, properties: " +
	"{a: {type: int32%s}, b: {type: string%s}, c: {type: list<bool>%s}%s}%s}}}"

// A change without findings keeps every object that was valid: the server's own validators still accept and store it.
func TestWhatPassesBreaksNoObject(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	passed, validated := 0, 0
	for range 300 {
		choices := make([]any, len(knobs))
		for i, knob := range knobs {
			choices[i] = knob[rng.IntN(len(knob))]
		}
		e := edit{before: fmt.Sprintf(knobSpec, choices...)}
		for range 2 {
			i := max(rng.IntN(len(knobs)), rng.IntN(len(knobs)))
			choices[i] = knobs[i][rng.IntN(len(knobs[i]))]
		}
		e.after = fmt.Sprintf(knobSpec, choices...)
		old, p := projecttest.Try(t, e.before), projecttest.Try(t, e.after)
		if e.before == e.after || old.Failed() || p.Failed() {
			continue
		}
		Compare(&Baseline{CRDs: Of(old).CRDs}, p, nil)
		isTyped := func(d diag.Diagnostic) bool { return d.Code == preservedFieldTyped.code }
		if p.Failed() || slices.ContainsFunc(p.Diags.Sorted(), isTyped) {
			continue
		}
		passed++
		before, after := server.NewValidator(old.CRDs[0].CRD, 0), server.NewValidator(p.CRDs[0].CRD, 0)
		for range 40 {
			object := randobject.New(old.CRDs[0].Schemas["v1"], rng)
			object["apiVersion"], object["kind"] = "example.com/v1", "Box"
			if was := before.Create(object); was.Accepted() {
				validated++
				now := after.Create(was.Stored)
				if jsonval.Get[any](was.Stored, "spec", "d") == nil {
					delete(jsonval.Get[jsonval.Object](now.Stored, "spec"), "d") // A new field may have a default.
				}
				if !jsonval.Equal(was.Stored, now.Stored) {
					t.Fatalf("from\n%s\nto\n%s\nhas no finding, but %s gives %s %v",
						e.before, e.after, jsonval.Text(was.Stored), jsonval.Text(now.Stored), now.Problems)
				}
			}
		}
	}
	if passed < 30 || validated < 500 {
		t.Errorf("only %d changes passed, with %d objects", passed, validated)
	}
}

package lower_test

import (
	"reflect"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile/lower"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/expand"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

func TestApplyReplacesWhatAnEarlierCallAdded(t *testing.T) {
	api := projecttest.Load(t, `{kindsmith: v1, group: a.io, version: v1, kinds: {A: {spec: {
  exactlyOneOf: [a, b], validations: ["true"], oneOf: [{required: [a]}, {required: [wait]}],
  properties: {a: string, b: string, wait: {type: duration, immutable: true}}}}}}`).API
	spec := api.Packages[0].Kinds[0].Type.Schema.Property("spec").Schema
	first := expand.Schema(spec)
	if len(first.Rules) != 3 || first.AllOf != nil {
		t.Fatalf("want the written, union and presence rules, and no allOf: got %v", first.JSON())
	}

	var diags diag.List
	rejected := map[diag.Pos]int{spec.Underlying().Unions[0].Pos: 1, spec.Property("wait").Schema.Pos: 3}
	lower.Apply(api, lower.Options{Rejected: rejected}, &diags)
	fallback := expand.Schema(spec)
	if len(fallback.Rules) != 2 || len(fallback.AllOf) != 1 || !reflect.DeepEqual(fallback.OneOf, first.OneOf) {
		t.Errorf("want the union under allOf, beside the written oneOf: got %v", fallback.JSON())
	}
	if rules := fallback.Property("wait").Rules; len(rules) != 1 || rules[0].Rule != "self == oldSelf" {
		t.Errorf("wait has the rules %v", rules)
	}

	lower.Apply(api, lower.Options{}, &diags)
	if again := expand.Schema(spec); !reflect.DeepEqual(again, first) {
		t.Errorf("got %v, want %v", again.JSON(), first.JSON())
	}
}

package samples

import (
	"strings"
	"testing"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// generate returns the samples of a kind, each of which must be valid, and the warnings.
func generate(t *testing.T, kind string) (objects []jsonval.Object, warnings []diag.Diagnostic) {
	t.Helper()
	const header = "kindsmith: v1\noutput: {samples: samples}\ngroup: a.example.com\nversion: v1\n"
	p := projecttest.Load(t, header+"kinds:\n  A: "+kind+"\n")
	var diags diag.List
	for _, file := range (Emitter{}).Files(emit.Input{API: p.API, CRDs: p.CRDs}, &diags) {
		var object jsonval.Object
		if err := utilyaml.Unmarshal(file.Content, &object); err != nil {
			t.Fatal(err)
		}
		if result := server.NewValidator(p.CRDs[0].CRD, 0).Create(object); !result.Accepted() {
			t.Errorf("%s is not valid: %v", file.Path, result.Problems)
		}
		objects = append(objects, object)
	}
	return objects, diags.Sorted()
}

func TestRoot(t *testing.T) {
	for _, c := range []struct{ kind, want string }{
		{`{status: {properties: {a: bool}}}`, `{"metadata":{"name":"a-sample"}}`},
		{`{properties: {metadata: {properties: {name: {type: string, maxLength: 2}}}}}`, `{"metadata":{"name":"ex"}}`},
		{`{validations: ["self.metadata.name == 'cluster'"]}`, `{"metadata":{"name":"cluster"}}`},
		{`{example: {spec: {a: 7}}, spec: {properties: {a: int32}}}`, `{"metadata":{"name":"a-sample"},"spec":{"a":7}}`},
	} {
		objects, warnings := generate(t, c.kind)
		if len(objects) != 2 {
			t.Fatalf("%s: %v", c.kind, warnings)
		}
		delete(objects[1], "apiVersion")
		delete(objects[1], "kind")
		if got := jsonval.Text(objects[1]); got != c.want {
			t.Errorf("%s gives %s", c.kind, got)
		}
	}
}

func TestMinimalHasAnOptionalSpec(t *testing.T) {
	objects, _ := generate(t, "{spec: {properties: {a: {type: bool, required: true}, b: bool}}}")
	if got := jsonval.Text(objects[0]["spec"]); got != `{"a":true}` {
		t.Errorf("the spec is %s", got)
	}
}

func TestAsksForAnExample(t *testing.T) {
	const hard = "type: int32, validations: [self * self == 18671041]"
	const nested = "type: list<list<string>>, minItems: 9000, items: {minItems: 9000}"
	for _, c := range []struct {
		schema, message string
		samples         int
	}{
		{hard, "for v, so the full sample leaves it out", 2},
		{hard + ", required: true", "for v, so A v1 has no samples", 0},
		{"type: array, maxItems: 3, items: {" + hard + "}", "for v[*], so the samples leave its list empty", 2},
		{nested + ", required: true", "for v, so A v1 has no samples", 0},
		{"type: int32, maximum: 3, example: 4", "the example is not valid", 2},
	} {
		objects, warnings := generate(t, "{properties: {\n    v: {"+c.schema+"}}}")
		if len(objects) != c.samples || len(warnings) != 1 ||
			!strings.Contains(warnings[0].Message, c.message) || warnings[0].Pos.Line != 7 {
			t.Errorf("%s: %d samples, and %v", c.schema, len(objects), warnings)
		}
	}
}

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

func TestValues(t *testing.T) {
	for _, c := range []struct{ schema, minimal, full string }{
		{`type: string, example: mine, default: theirs`, `"mine"`, ""},
		{`type: string, default: theirs`, `"theirs"`, ""},
		{`type: string, enum: ["", B]`, `"B"`, ""},
		{`type: string, minLength: 9`, `"examplexx"`, ""},
		{`type: string, pattern: '^[A-Z]{2}-\d+$', minLength: 5`, `"AA-11"`, ""},
		{`type: string, format: ipv6`, `"2001:db8::1"`, ""},
		{`type: string, anyOf: [{format: ipv4}, {format: ipv6}]`, `"192.0.2.1"`, ""},
		{`type: duration`, `"30s"`, ""},
		{`type: quantity`, `"1Gi"`, ""},
		{`type: intOrString`, `1`, ""},
		{`type: int32, minimum: 10, exclusiveMinimum: true, multipleOf: 4`, `12`, ""},
		{`type: number, minimum: 0, maximum: 1, exclusiveMaximum: true`, `0.5`, ""},
		{`type: int32, validations: [self > 1024]`, `1025`, ""},
		{`type: string, validations: ["self.startsWith('arn:') && size(self) > 4"]`, `"arn:example"`, ""},
		{`type: string, maxLength: 20, validations: ["self.matches('^z[0-9]{2}$')"]`, `"z11"`, ""},
		{`type: string, maxLength: 20, validations: [isCIDR(self)]`, `"192.0.2.0/24"`, ""},
		{`type: set<int32>, minItems: 3`, `[1,2,0]`, ""},
		{`type: list<string>, maxItems: 0`, `[]`, ""},
		{`type: list<bool>, validations: [size(self) == 3]`, `[true,true,true]`, ""},
		{`type: array, minItems: 2, listMapKeys: [id], items: {properties: {id: {type: int32, required: true}, b: bool}}`, `[{"id":1},{"id":2}]`, `[{"b":true,"id":1},{"b":true,"id":2}]`},
		{`type: map<int32>`, `{}`, `{"key":1}`},
		{`type: map<int32>, minProperties: 2`, `{"key":1,"key2":1}`, ""},
		{`type: map<int32>, validations: ["'cpu' in self"]`, `{"cpu":1}`, ""},
		{`type: object, embeddedResource: true, preserveUnknownFields: true`, `{"apiVersion":"v1","kind":"Example"}`, ""},
		{`exactlyOneOf: [a, b-c], properties: {a: bool, b-c: bool, d: bool}`, `{"a":true}`, `{"a":true,"d":true}`},
		{`oneOf: [{required: [a, b]}, {required: [c, d]}], properties: {a: bool, b: bool, c: bool, d: bool}`, `{"a":true,"b":true}`, `{"a":true,"b":true,"c":true}`},
		{`validations: [has(self.a) == has(self.b)], properties: {a: bool, b: bool}`, `{}`, `{"a":true,"b":true}`},
		{`validations: [self.low < self.high], required: [low, high], properties: {low: int32, high: int32}`, `{"high":2,"low":1}`, ""},
		{`validations: ["has(self.s3) == (self.to == 'S3')"], properties: {to: {type: string, enum: [Disk, S3], required: true}, s3: bool}`, `{"to":"Disk"}`, `{"s3":true,"to":"S3"}`},
		{`type: corev1.PodTemplateSpec`, `{}`, `{"spec":{"containers":[{"image":"registry.example.com/app:1.0","name":"example"}]}}`},
	} {
		t.Run(c.schema, func(t *testing.T) {
			objects, warnings := generate(t, "{required: [v], properties: {v: {"+c.schema+"}}}")
			if len(objects) != 2 || len(warnings) > 0 {
				t.Fatalf("%d samples, and %v", len(objects), warnings)
			}
			if c.full == "" {
				c.full = c.minimal
			}
			least, most := jsonval.Text(objects[0]["v"]), jsonval.Text(objects[1]["v"])
			if least != c.minimal || most != c.full {
				t.Errorf("got %s and %s, want %s and %s", least, most, c.minimal, c.full)
			}
		})
	}
}

func TestRoot(t *testing.T) {
	for kind, want := range map[string]string{
		`{status: {properties: {a: bool}}}`:                                            `{"metadata":{"name":"a-sample"}}`,
		`{properties: {metadata: {properties: {name: {type: string, maxLength: 2}}}}}`: `{"metadata":{"name":"ex"}}`,
		`{validations: ["self.metadata.name == 'cluster'"]}`:                           `{"metadata":{"name":"cluster"}}`,
		`{example: {spec: {a: 7}}, spec: {properties: {a: int32}}}`:                    `{"metadata":{"name":"a-sample"},"spec":{"a":7}}`,
	} {
		objects, warnings := generate(t, kind)
		if len(objects) != 2 {
			t.Fatalf("%s: %v", kind, warnings)
		}
		delete(objects[1], "apiVersion")
		delete(objects[1], "kind")
		if got := jsonval.Text(objects[1]); got != want {
			t.Errorf("%s gives %s", kind, got)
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
	for _, c := range []struct {
		schema, message string
		samples         int
	}{
		{hard, "for v, so the full sample leaves it out", 2},
		{hard + ", required: true", "for v, so A v1 has no samples", 0},
		{"type: array, maxItems: 3, items: {" + hard + "}", "for v[*], so the samples leave its list empty", 2},
		{"type: list<list<string>>, minItems: 9000, items: {minItems: 9000}, required: true", "for v, so A v1 has no samples", 0},
		{"type: int32, maximum: 3, example: 4", "the example is not valid", 2},
	} {
		objects, warnings := generate(t, "{properties: {\n    v: {"+c.schema+"}}}")
		if len(objects) != c.samples || len(warnings) != 1 ||
			!strings.Contains(warnings[0].Message, c.message) || warnings[0].Pos.Line != 7 {
			t.Errorf("%s: %d samples, and %v", c.schema, len(objects), warnings)
		}
	}
}

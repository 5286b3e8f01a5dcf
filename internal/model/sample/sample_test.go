package sample_test

import (
	"cmp"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model/sample"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// newBuilder returns the Builder of a kind with the one required property v. Any warning fails the test.
func newBuilder(t *testing.T, schema string) (*sample.Builder, *server.Validator) {
	t.Helper()
	crd := projecttest.Load(t, `{kindsmith: v1, group: a.io, version: v1,
  kinds: {A: {required: [v], properties: {v: {`+schema+`}}}}}`).CRDs[0]
	var diags diag.List
	t.Cleanup(func() {
		if warnings := diags.Sorted(); len(warnings) > 0 {
			t.Error(diag.Text(warnings, false))
		}
	})
	validator := server.NewValidator(crd.CRD, 0)
	builder, err := sample.NewBuilder(crd.Resource.Versions[0], crd.Schemas["v1"], validator, &diags)
	if err != nil {
		t.Fatal(err)
	}
	return builder, validator
}

// TestValues has the minimal value of each schema, and the full one where that differs.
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
		{
			`type: array, minItems: 2, listMapKeys: [id], items: {properties: {id: {type: int32, required: true}, b: bool}}`,
			`[{"id":1},{"id":2}]`, `[{"b":true,"id":1},{"b":true,"id":2}]`,
		},
		{`type: map<int32>`, `{}`, `{"key":1}`},
		{`type: map<int32>, minProperties: 2`, `{"key":1,"key2":1}`, ""},
		{`type: map<int32>, validations: ["'cpu' in self"]`, `{"cpu":1}`, ""},
		{`type: object, embeddedResource: true, preserveUnknownFields: true`, `{"apiVersion":"v1","kind":"Example"}`, ""},
		{`exactlyOneOf: [a, b-c], properties: {a: bool, b-c: bool, d: bool}`, `{"a":true}`, `{"a":true,"d":true}`},
		{
			`oneOf: [{required: [a, b]}, {required: [c, d]}], properties: {a: bool, b: bool, c: bool, d: bool}`,
			`{"a":true,"b":true}`, `{"a":true,"b":true,"c":true}`,
		},
		{`validations: [has(self.a) == has(self.b)], properties: {a: bool, b: bool}`, `{}`, `{"a":true,"b":true}`},
		{
			`validations: [self.low < self.high], required: [low, high], properties: {low: int32, high: int32}`,
			`{"high":2,"low":1}`, ""},
		{
			`validations: ["has(self.s3) == (self.to == 'S3')"], ` +
				`properties: {to: {type: string, enum: [Disk, S3], required: true}, s3: bool}`,
			`{"to":"Disk"}`, `{"s3":true,"to":"S3"}`,
		},
		{
			`type: corev1.PodTemplateSpec`,
			`{}`, `{"spec":{"containers":[{"image":"registry.example.com/app:1.0","name":"example"}]}}`,
		},
		// The minimal sample keeps what cannot be set after creation.
		{`properties: {a: {type: bool, immutable: true}, b: bool}`, `{"a":true}`, `{"a":true,"b":true}`},
		{`properties: {a: bool, old: {type: bool, deprecated: true}}`, `{}`, `{"a":true}`},
		// So many independent rules are solved one by one.
		{
			`validations: [self.a > 4, self.b < 0, self.c == 7, self.d > 9], required: [a, b, c, d], ` +
				`properties: {a: int32, b: int32, c: int32, d: int32}`,
			`{"a":5,"b":-1,"c":7,"d":10}`, "",
		},
	} {
		t.Run(c.schema, func(t *testing.T) {
			builder, validator := newBuilder(t, c.schema)
			least, most := builder.Samples()
			for i, object := range []jsonval.Object{least, most} {
				want := []string{c.minimal, cmp.Or(c.full, c.minimal)}[i]
				if got := jsonval.Text(object["v"]); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
				if result := validator.Create(object); !result.Accepted() {
					t.Errorf("%s is not valid: %v", jsonval.Text(object), result.Problems)
				}
			}
		})
	}
}

func firstPlace(t *testing.T, builder *sample.Builder, path ...string) sample.Place {
	t.Helper()
	for place := range builder.Places(path) {
		return place
	}
	t.Fatalf("no object has a value at %v", path)
	return sample.Place{}
}

func TestAPlaceHasAllThatLeadsToIt(t *testing.T) {
	builder, _ := newBuilder(t, `properties: {unused: bool, on: bool, list: {items: {properties: {n: int32}}}},
  validations: ["!has(self.list) || has(self.on)"]`)
	place := firstPlace(t, builder, "v", "list", openapi.Each, "n")
	if got, want := jsonval.Text(place.With(int64(7))["v"]), `{"list":[{"n":7}],"on":true}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := jsonval.Text(place.Object["v"]), `{"list":[{"n":1}],"on":true}`; got != want {
		t.Errorf("after With, the place has %s, want %s", got, want)
	}
}

func TestResized(t *testing.T) {
	for schema, want := range map[string]string{
		"type: list<int32>": `[1,1,1]`,
		"type: set<int32>":  `[1,2,0]`,
		"type: map<bool>":   `{"key":true,"key2":true,"key3":true}`,
	} {
		builder, _ := newBuilder(t, schema)
		if got := jsonval.Text(firstPlace(t, builder, "v").Resized(3)); got != want {
			t.Errorf("%s: got %s, want %s", schema, got, want)
		}
	}
}

func TestAVariationBreaksTheRule(t *testing.T) {
	for _, schema := range []string{
		`type: int32, validations: [self != 40]`,
		`type: string, validations: ["!self.startsWith('kube-')"]`,
		`properties: {a: bool, b: bool}, validations: ["!(has(self.a) && has(self.b))"]`,
		`type: list<int32>, validations: [size(self) < 5]`,
	} {
		t.Run(schema, func(t *testing.T) {
			builder, validator := newBuilder(t, schema)
			place := firstPlace(t, builder, "v")
			for value := range place.Variations() {
				problems := validator.Create(place.With(value)).Problems
				if len(problems) == 1 && problems[0].Code == server.BrokenRule {
					return
				}
			}
			t.Error("no variation breaks the rule")
		})
	}
}

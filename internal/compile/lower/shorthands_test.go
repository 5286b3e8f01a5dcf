package lower_test

import (
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
)

func withSpec(schema string) string {
	return `{kindsmith: v1, kubernetes: "1.34", group: a.io, version: v1, kinds: {A: {spec: {` + schema + `}}}}`
}

func object(t *testing.T, spec string) jsonval.Object {
	t.Helper()
	var object jsonval.Object
	text := "apiVersion: a.io/v1\nkind: A\nmetadata: {name: a}\nspec: " + spec
	if err := utilyaml.Unmarshal([]byte(text), &object); err != nil {
		t.Fatal(err)
	}
	return object
}

func validatorOf(p *compile.Project) *server.Validator {
	return server.NewValidator(p.CRDs[0].CRD, p.API.Target)
}

func TestWhatTheServerAcceptsOnCreation(t *testing.T) {
	const (
		typed   = ", properties: {a: bool, b: bool}"
		untyped = ", properties: {a: any, b: any}" // CEL cannot see these, so a union becomes OpenAPI keywords.
		a, b    = "{a: true}", "{b: false}"
		both    = "{a: true, b: false}"
	)
	for _, c := range []struct {
		schema            string
		accepted, refused []string
	}{
		{"exactlyOneOf: [a, b]" + typed, []string{a, b}, []string{"{}", both}},
		{"exactlyOneOf: [a, b]" + untyped, []string{a, b}, []string{"{}", both}},
		{"atMostOneOf: [a, b]" + typed, []string{"{}", a}, []string{both}},
		{"atMostOneOf: [a, b]" + untyped, []string{"{}", a}, []string{both}},
		{"atLeastOneOf: [a, b]" + typed, []string{b, both}, []string{"{}"}},
		{"atLeastOneOf: [a, b]" + untyped, []string{b, both}, []string{"{}"}},
		{
			"union: {discriminator: t, members: {A: a, None: null}}, properties: {t: string, a: bool}",
			[]string{"{}", "{t: None}", "{t: A, a: true}"}, []string{a, "{t: A}", "{t: None, a: true}", "{t: B}"},
		},
		{
			"properties: {a: {type: duration, minimum: 1m, maximum: 1h, exclusiveMaximum: true}}",
			[]string{"{a: 60s}", "{a: 59m}"}, []string{"{a: 59s}", "{a: 60m}"},
		},
		{
			"properties: {a: {type: quantity, maximum: 1Ki}}",
			[]string{"{a: 1024}", "{a: 1k}"}, []string{"{a: 1025}", "{a: 1Mi}"},
		},
		{
			"properties: {a: {type: quantity, enum: [1000m, 2]}}",
			[]string{"{a: 1000m}", "{a: '1'}", "{a: '2'}"}, []string{"{a: 3}"},
		},
		{
			`validations: ["self.?l.optFlatMap(l, l[?0].optMap(x, x.matches('^a+$'))).orValue(true)"], ` +
				"properties: {l: {maxItems: 4, items: {type: string, maxLength: 9}}}",
			[]string{"{}", "{l: []}", "{l: [aa, b]}"}, []string{"{l: [b]}"},
		},
		// A guard keeps out what the Go type cannot hold.
		{"properties: {a: {type: int32, go: {type: uint8}}}", []string{"{a: 255}"}, []string{"{a: 256}", "{a: -1}"}},
	} {
		t.Run(c.schema, func(t *testing.T) {
			validator := validatorOf(projecttest.Load(t, withSpec(c.schema)))
			for _, spec := range slices.Concat(c.accepted, c.refused) {
				if result := validator.Create(object(t, spec)); result.Accepted() != slices.Contains(c.accepted, spec) {
					t.Errorf("%s: accepted is %t: %v", spec, result.Accepted(), result.Problems)
				}
			}
		})
	}
}

func TestImmutableValues(t *testing.T) {
	for _, c := range []struct{ schema, stored, same, changed string }{
		{"type: string", "{v: a}", "{v: a}", "{v: b}"},
		{"type: string", "{v: a}", "{v: a}", "{}"},
		{"type: string", "{}", "{}", "{v: a}"},
		{"type: bytes", "{v: +/8=}", "{v: +/8=}", "{v: AAA=}"},

		// Go writes each of these back in another form, which must not count as a change.
		{"type: duration", "{v: 1h}", "{v: 1h0m0s}", "{v: 61m}"},
		{"type: quantity", "{v: 1024Mi}", "{v: 1Gi}", "{v: 1G}"},
		{"type: time", "{v: '2030-01-02T03:04:05.5Z'}", "{v: '2030-01-02T03:04:05Z'}", "{v: '2030-01-02T03:04:06Z'}"},
		{"type: string, go: {pointer: false}", "{v: ''}", "{}", "{v: a}"},
		{"type: list<duration>, maxItems: 4", "{v: [1h, 1m]}", "{v: [60m, 60s]}", "{v: [1m, 1h]}"},
		{"type: list<duration>", "{v: [1h]}", "{v: [60m]}", "{v: [1h, 1h]}"},
		{"type: map<duration>, maxProperties: 4", "{v: {a: 1h}}", "{v: {a: 60m}}", "{v: {b: 1h}}"},
		{"properties: {a: duration, b: bool}", "{v: {a: 1h}}", "{v: {a: 60m}}", "{v: {a: 1h, b: false}}"},
	} {
		t.Run(c.schema, func(t *testing.T) {
			validator := validatorOf(projecttest.Load(t, withSpec("properties: {v: {immutable: true, "+c.schema+"}}")))
			created := validator.Create(object(t, c.stored))
			if !created.Accepted() {
				t.Fatal(created.Problems)
			}
			if result := validator.Update(object(t, c.same), created.Stored); !result.Accepted() {
				t.Errorf("%s to %s is refused: %v", c.stored, c.same, result.Problems)
			}
			if validator.Update(object(t, c.changed), created.Stored).Accepted() {
				t.Errorf("%s to %s is accepted", c.stored, c.changed)
			}
		})
	}
}

func TestShorthandsThatHaveNoForm(t *testing.T) {
	for schema, want := range map[string]diag.Code{
		"exactlyOneOf: [a, c], properties: {a: bool, b: bool}":                        diag.Union,
		"exactlyOneOf: [a, b], required: [a], properties: {a: bool, b: bool}":         diag.Union,
		"atMostOneOf: [a], properties: {a: bool}":                                     diag.Union,
		"union: {discriminator: t, members: {A: a}}, properties: {t: int32, a: bool}": diag.Union,
		"properties: {a: {type: any, immutable: true}}":                               diag.Immutable,
		"properties: {a: {items: {properties: {b: {type: bool, immutable: true}}}}}":  diag.Immutable,

		// The server's == misses a change in each of these.
		"immutable: true, preserveUnknownFields: true, properties: {b: string}":             diag.Immutable,
		"immutable: true, properties: {a: list<runtime.RawExtension>}":                      diag.Immutable,
		"immutable: true, properties: {a: {embeddedResource: true, properties: {b: bool}}}": diag.Immutable,
		"immutable: true, type: object, additionalProperties: true":                         diag.Immutable,
		"immutable: true, preserveUnknownFields: true, items: {properties: {b: bool}}":      diag.Immutable,
		"immutable: true, properties: {a__b__c: bool}":                                      diag.Immutable,
		"additionalProperties: {type: bool, nullable: true, immutable: true}":               diag.Immutable,
	} {
		t.Run(schema, func(t *testing.T) {
			if report := projecttest.Try(t, withSpec(schema)).Report(); len(report) != 1 || report[0].Code != want {
				t.Errorf("want one %s, got:\n%s", want, diag.Text(report, false))
			}
		})
	}
}

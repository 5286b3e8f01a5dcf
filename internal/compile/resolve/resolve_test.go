package resolve_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const namedTypes = `Name: {type: string, maxLength: 9}, Names: list<Name>, Box: {properties: {a: string}}`

// withField returns a spec whose kind has the one property spec.f.
func withField(schema string) string {
	return `{kindsmith: v1, group: a.io, version: v1, types: {` + namedTypes + `},
  kinds: {A: {spec: {properties: {f: ` + schema + `}}}}}`
}

func resolveField(t *testing.T, schema string) *model.Field {
	t.Helper()
	kind := projecttest.Load(t, withField(schema)).API.Packages[0].Kinds[0]
	return kind.Type.Schema.Property("spec").Schema.Property("f")
}

func goType(s *model.Schema) string {
	held := s.Go()
	text := held.Basic
	switch held.Shape {
	case model.Ref:
		text = held.Type.Name
	case model.List:
		text = "[]" + goType(held.Elem)
	case model.Map:
		text = "map[string]" + goType(held.Elem)
	}
	if s.Pointer {
		return "*" + text
	}
	return text
}

func TestGoFields(t *testing.T) {
	for schema, want := range map[string]string{
		"string":                          "*string omitempty",
		"bytes":                           "[]byte omitzero",
		"time":                            "*Time omitempty",
		"any":                             "*RawExtension omitempty",
		"list<map<int32>>":                "[]map[string]int32 omitzero",
		"Names":                           "Names omitzero",
		"conditions":                      "[]Condition omitzero",
		"{type: integer}":                 "*int64 omitempty",
		"{type: string, enum: [A]}":       "*ASpecF omitempty",
		"{items: {properties: {a: Box}}}": "[]ASpecF omitzero",

		"{type: bool, required: true}":                 "bool",
		"{type: bool, required: true, default: true}":  "*bool omitempty",
		"{type: bool, required: true, nullable: true}": "*bool",
		"{items: {type: string, nullable: true}}":      "[]*string omitzero",

		"{type: string, go: {pointer: false}}":            "string omitempty",
		"{type: Box, go: {pointer: false}}":               "Box omitzero",
		"{type: int32, go: {type: uint8}}":                "*uint8 omitempty",
		"{type: string, enum: [A], go: {typeName: Mode}}": "*Mode omitempty",
		"{type: Box, properties: {b: string}}":            "*ASpecF omitempty",
		"{type: Box, description: A use.}":                "*Box omitempty",
	} {
		t.Run(schema, func(t *testing.T) {
			field := resolveField(t, schema)
			if got := strings.TrimSpace(goType(field.Schema) + " " + strings.Join(field.JSONOptions, ",")); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestKeywords(t *testing.T) {
	for _, c := range []struct{ schema, keyword, want string }{
		{"int32", "format", `"int32"`},
		{"set<string>", "x-kubernetes-list-type", `"set"`},
		{"conditions", "x-kubernetes-list-map-keys", `["type"]`},

		// A use takes the keywords of its type, and may replace or remove them.
		{"Name", "maxLength", "9"},
		{"{type: Name, maxLength: 3}", "maxLength", "3"},
		{"{type: Name, maxLength: null}", "maxLength", "null"},

		// A value is read by the type of its schema.
		{"{type: string, default: 8.0}", "default", `"8.0"`},
		{"{type: number, default: 8.5}", "default", "8.5"},
		{"{type: string, enum: [1, true]}", "enum", `["1","true"]`},
		{"{type: Box, default: {a: 1}}", "default", `{"a":"1"}`},

		{"{type: string, description: Old., deprecated: Use g.}", "description", `"Old.\n\nDeprecated: Use g."`},
	} {
		t.Run(c.schema, func(t *testing.T) {
			if got := jsonval.Text(resolveField(t, c.schema).Schema.Value(c.keyword)); got != c.want {
				t.Errorf("%s is %s, want %s", c.keyword, got, c.want)
			}
		})
	}
}

func TestEachMistakeHasOneDiagnostic(t *testing.T) {
	for schema, want := range map[string]diag.Code{
		"Naem":                                         diag.UnknownType,
		"{description: No type.}":                      diag.MissingKey,
		"{type: int32, default: many}":                 diag.InvalidValue,
		"{type: duration, minimum: 1d}":                diag.InvalidValue,
		"{type: Name, items: {maxLength: 1}}":          diag.Conflict,
		"{type: string, go: {type: int32}}":            diag.GoType,
		"{type: string, go: {name: lower}}":            diag.InvalidName,
		"{type: string, gate: Undeclared}":             diag.Gate,
		"{type: int32, maxLength: 3}":                  diag.InertKeyword,
		"{type: int32, minimum: 2, maximum: 1}":        diag.Unsatisfiable,
		"{properties: {a: {type: int32, default: 1}}}": diag.InertDefault,
		"{properties: {a-b: string, aB: string}}":      diag.NameClash,
	} {
		t.Run(schema, func(t *testing.T) {
			report := projecttest.Try(t, withField(schema)).Report()
			if len(report) != 1 || report[0].Code != want || report[0].Pos.Line != 2 {
				t.Errorf("want one %s on line 2, got:\n%s", want, diag.Text(report, false))
			}
		})
	}
}

func TestCycles(t *testing.T) {
	const spec = "{kindsmith: v1, group: a.io, version: v1, kinds: {A: {spec: B}}, types: {%s}}"
	for types, want := range map[string]string{
		"B: {properties: {b: B}}":                        "B → B",
		"B: {properties: {c: C}}, C: list<D>, D: map<C>": "C → D → C",
		"B: {embeds: [C]}, C: {embeds: [B]}":             "B → C → B",

		"B: {maxDepth: 2, properties: {b: {type: B, required: true}}}": "B → B",
		"B: {maxDepth: 2, properties: {b: B}}":                         "",
		"B: {properties: {c: C, d: C}}, C: {properties: {a: string}}":  "",
	} {
		t.Run(types, func(t *testing.T) {
			var got string
			for _, d := range projecttest.Try(t, fmt.Sprintf(spec, types)).Report() {
				if d.Code == diag.Cycle {
					_, cycle, _ := strings.Cut(d.Message, ": ")
					got += cycle
				}
			}
			if got != want {
				t.Errorf("got the cycle %q, want %q", got, want)
			}
		})
	}
}

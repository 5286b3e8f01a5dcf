package compile_test

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func parse(t *testing.T, text string) jsonval.Object {
	t.Helper()
	var diags diag.List
	nodes, _ := yamldoc.Parse("want.yaml", []byte(text), yamldoc.Spec, diag.Sources{}, &diags)
	if len(nodes) != 1 {
		t.Fatal(diag.Text(diags.Sorted(), false))
	}
	return jsonval.Get[jsonval.Object](nodes[0].JSON())
}

const sharedTypes = `types:
  Name: {type: string, maxLength: 9, description: A name., validations: ["self != 'a'"]}
  Names: {type: list<Name>, maxItems: 3}
  Pair: {properties: {a: string, b: int32}}
  Either: {properties: {x: any, y: any}, exactlyOneOf: [x, y]}
  Tree: {maxDepth: 1, properties: {id: {type: string, required: true}, kids: {type: list<Tree>, listMapKeys: [id]}}}
`

func TestSchemasExpand(t *testing.T) {
	const pair = "a: {type: string}, b: {type: integer, format: int32}"
	const free = "{x-kubernetes-preserve-unknown-fields: true}"
	cases := []struct{ schema, want string }{
		{
			"{type: string, enum: [on, off, 8.0, 1.10, 012], default: 1.10}",
			`{type: string, enum: ["on", "off", "8.0", "1.10", "012"], default: "1.10"}`,
		},
		{
			"{type: string, example: !!int 1, not: {enum: [!!bool true, 2]}}",
			`{type: string, example: 1, not: {enum: [true, "2"]}}`,
		},
		{"{type: object, items: string}", "{type: object, items: {type: string}}"},
		{"{type: int64, default: 9007199254740993}", "{type: integer, format: int64, default: 9007199254740993}"},
		{
			"{type: map<list<string>>, default: {a: [1, no]}}",
			`{type: object, additionalProperties: {type: array, items: {type: string}}, default: {a: ["1", "no"]}}`,
		},
		{
			"{type: set<int32>, items: {minimum: 1}, default: []}",
			"{type: array, x-kubernetes-list-type: set, items: {type: integer, format: int32, minimum: 1}, default: []}",
		},
		{
			`{type: Name, maxLength: 4, description: null, validations: ["self != 'b'"]}`,
			`{type: string, maxLength: 4, x-kubernetes-validations: [{rule: "self != 'b'"}, {rule: "self != 'a'"}]}`,
		},
		{
			"{type: Names, items: {maxLength: 2}, descriptions: false}",
			"{type: array, maxItems: 3, " +
				`items: {type: string, maxLength: 2, x-kubernetes-validations: [{rule: "self != 'a'"}]}}`,
		},
		{"{type: Pair, required: [a]}", "{type: object, required: [a], properties: {" + pair + "}}"},
		{
			"{type: Pair, properties: {a: {minLength: 1}, b: null}}",
			"{type: object, properties: {a: {type: string, minLength: 1}}}",
		},
		{"{embeds: [Pair], properties: {c: bool}}", "{type: object, properties: {" + pair + ", c: {type: boolean}}}"},
		{
			"{preserveUnknownFields: true, properties: {a: string}}",
			"{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}",
		},
		{
			"{x-kubernetes-preserve-unknown-fields: true, properties: {a: string}}",
			"{x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}",
		},
		{
			"{type: Pair, oneOf: [{properties: {a: {enum: [1], required: true}}}]}",
			"{type: object, properties: {" + pair + `}, oneOf: [{properties: {a: {enum: ["1"]}}, required: [a]}]}`,
		},
		{
			"Either",
			"{type: object, properties: {x: " + free + ", y: " + free + "}, oneOf: [{required: [x]}, {required: [y]}]}",
		},
		{
			"{embeds: [Either], properties: {u: any, v: any}, exactlyOneOf: [u, v]}",
			"{type: object, properties: {x: " + free + ", y: " + free + ", u: " + free + ", v: " + free +
				"}, oneOf: [{required: [u]}, {required: [v]}], allOf: [{oneOf: [{required: [x]}, {required: [y]}]}]}",
		},
		{
			"Tree",
			"{type: object, required: [id], properties: {id: {type: string}, kids: {type: array, " +
				"x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id], items: {type: object, " +
				"x-kubernetes-preserve-unknown-fields: true, required: [id], properties: {id: {type: string}}}}}}",
		},
	}
	for _, c := range cases {
		p := projecttest.Load(t, withField(c.schema)+sharedTypes+"\nguards: false")
		got := p.CRDs[0].Schemas["v1"].Property("spec", "f").JSON()
		if !jsonval.Equal(got, parse(t, c.want)) {
			t.Errorf("%s\n got %s\nwant %s", c.schema, jsonval.Text(got), c.want)
		}
	}
}

func TestGoShapes(t *testing.T) {
	cases := map[string]string{
		"string":                         "*string omitempty",
		"{type: string, required: true}": "string",
		"{type: string, required: true, default: a}":     "*string omitempty",
		"{type: string, required: true, nullable: true}": "*string",
		"{type: string, go: {pointer: false}}":           "string omitempty",
		"{type: Pair, go: {pointer: false}}":             "Pair omitzero",
		"{type: integer, format: int32}":                 "*int32 omitempty",
		"integer":                                        "*int64 omitempty",
		"bytes":                                          "[]byte omitzero",
		"Names":                                          "Names omitzero",
		"{type: string, enum: [a]}":                      "*ThingSpecF omitempty",
		"{type: string, format: date-time}":              "*Time omitempty",
		"{x-kubernetes-int-or-string: true}":             "*Int64OrString omitempty",
		"{type: object, additionalProperties: true}":     "*RawExtension omitempty",
		"{type: int64, go: {type: uint32}}":              "*uint32 omitempty",
	}
	for schema, want := range cases {
		p := projecttest.Load(t, withField(schema)+sharedTypes)
		if got := goShape(p.API.Packages[0].Kinds[0].Type.Schema.Property("spec").Schema.Property("f")); got != want {
			t.Errorf("%s is %s, want %s", schema, got, want)
		}
	}
}

func TestRootSpecIsAPointerOnlyWhereItsZeroIsAnObject(t *testing.T) {
	cases := map[string]string{
		"{properties: {a: bool}}":                                         "ThingSpec omitzero",
		"{properties: {a: {type: bool, required: true}}}":                 "*ThingSpec omitempty",
		"{properties: {a: {type: string, required: true, minLength: 1}}}": "ThingSpec omitzero",
		"{required: true, properties: {a: {type: bool, required: true}}}": "ThingSpec",
	}
	for schema, want := range cases {
		kind := projecttest.Load(t, withSpec(schema)).API.Packages[0].Kinds[0]
		if got := goShape(kind.Type.Schema.Property("spec")); got != want {
			t.Errorf("%s is %s, want %s", schema, got, want)
		}
	}
}

func goShape(f *model.Field) string {
	name := f.Schema.Go().Basic
	if typ := f.Schema.Go().Type; typ != nil {
		name = typ.Name
	}
	if f.Schema.Pointer {
		name = "*" + name
	}
	return strings.Join(append([]string{name}, f.JSONOptions...), " ")
}

func TestColumnTypesAreInferred(t *testing.T) {
	want := map[string]string{
		".spec.count": "integer", ".spec.ratios.a": "number", ".spec.since": "string",
		".metadata.creationTimestamp": "date", ".metadata.generation": "integer",
		`.spec.conditions[?(@.type=="Ready")].observedGeneration`: "integer",
		".spec.flags[0]": "boolean", `.metadata.labels.a\.b`: "string",
	}
	for path, columnType := range want {
		p := projecttest.Load(t, head+"kinds:\n  Thing:\n    printerColumns: [{name: A, jsonPath: '"+path+"'}]\n"+
			"    spec: {properties: {count: int32, ratios: map<float64>, since: time, conditions: conditions, "+
			"flags: list<bool>}}")
		if got := p.API.Packages[0].Kinds[0].Columns[0].Value["type"]; got != columnType || len(p.Report()) > 0 {
			t.Errorf("%s is %v, want %s\n%s", path, got, columnType, diag.Text(p.Report(), false))
		}
	}
}

package compile_test

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

const head = "kindsmith: v1\ngroup: test.example.com\nversion: v1\n"

// withSpec makes a spec whose one kind has a spec schema, on line 5.
func withSpec(schema string) string { return head + "kinds:\n  Thing: {spec: " + schema + "}\n" }

func withField(schema string) string { return withSpec("{properties: {f: " + schema + "}}") }

func TestEachMistakeGetsOneDiagnosticAtItsLine(t *testing.T) {
	cases := map[string]struct {
		spec string
		code diag.Code
		line int
		says string
	}{
		"misspelt type":            {withField("strng"), diag.UnknownType, 5, `did you mean "string"`},
		"Go's int":                 {withField("int"), diag.UnknownType, 5, "int32"},
		"misspelt alias":           {withField("corv1.Volume"), diag.UnknownType, 5, `"corev1"`},
		"misspelt upstream":        {withField("corev1.PodTemplateSpce"), diag.UnknownType, 5, `"PodTemplateSpec"`},
		"no type":                  {withField("{description: x}"), diag.MissingKey, 5, "needs a type"},
		"misspelt type key":        {withField("{typ: string}"), diag.UnknownKey, 5, `"type"`},
		"array without items":      {withField("array"), diag.MissingKey, 5, "list<T>"},
		"items on a scalar":        {withField("{type: int32, items: string}"), diag.Conflict, 5, "items"},
		"items on a pasted scalar": {withField("{type: string, items: string}"), diag.InertKeyword, 5, "no effect"},
		"a bad default in a map": {
			withField("{additionalProperties: {type: bool, default: 1}}"),
			diag.Unsatisfiable, 5, "unchecked",
		},
		"two element types": {withField("{type: list<string>, items: int32}"), diag.Conflict, 5, "once"},
		"items on a struct": {
			withField("{type: A, items: {maxLength: 1}}") + "types: {A: {properties: {a: string}}}",
			diag.Conflict, 5, "no elements",
		},
		"default of a type":  {withField("{type: int32, default: abc}"), diag.InvalidValue, 5, "integer"},
		"default past int32": {withField("{type: int32, default: 5000000000}"), diag.InvalidValue, 5, "int32"},
		"default off bounds": {
			withSpec("{type: int32, default: 0, minimum: 1}"),
			diag.CRDRefused, 5, "greater than or equal to 1",
		},
		"default duration": {withSpec("{type: duration, default: 2d}"), diag.CRDRefused, 5, "not a duration"},
		"inexact bound": {
			withField("{type: int64, maximum: 9223372036854775807}"),
			diag.InvalidValue, 5, "float64",
		},
		"crossed bounds": {withField("{type: int64, minimum: 2, maximum: 1}"), diag.Unsatisfiable, 5, "above"},
		"uniqueItems":    {withField("{type: list<string>, uniqueItems: true}"), diag.CRDRefused, 5, "set<T>"},
		"lookahead":      {withField(`{type: string, pattern: "^(?!x)"}`), diag.CRDRefused, 5, "lookahead"},
		"closed object": {
			withSpec("{properties: {a: string}, additionalProperties: false}"),
			diag.CRDRefused, 5, "remove it",
		},
		"optional list key": {
			withField("{type: list<A>, listMapKeys: [a]}") + "types:\n  A: {properties: {a: string}}",
			diag.CRDRefused, 7, "required: true",
		},
		"bad rule": {
			withField("{type: string, validations: [self.nope]}"),
			diag.CRDRefused, 5, "compilation failed",
		},
		"costly rule": {
			withField("list<A>") + "types:\n  A: {properties: {s: string}, validations: [\"self.s.matches('^a+$')\"]}",
			diag.CELCost, 7, "maxItems to spec.f, maxLength to spec.f[*].s",
		},
		"untaggable name": {withSpec(`{properties: {"a,b": string}}`), diag.InvalidName, 5, "JSON tag"},
		"field clash": {
			withSpec("{properties: {max_age: string, maxAge: string}}"),
			diag.NameClash, 5, "go: {name: MaxAgeField}",
		},
		"constant clash": {withField("{type: string, enum: [Replace, replace]}"), diag.NameClash, 5, "enumNames"},
		"list clash": {
			withField("string") + "types:\n  ThingList: string",
			diag.NameClash, 7, "go: {name: ThingListType}",
		},
		"generated clash": {withField("string") + "types:\n  GroupVersion: string", diag.NameClash, 7, "generated"},
		"recursion": {
			withField("A") + "types:\n  A: {properties: {b: B}}\n  B: {properties: {a: list<A>}}",
			diag.Cycle, 8, "A → B → A",
		},
		"alias of itself": {withField("A") + "types:\n  A: A", diag.Cycle, 7, "itself"},
		"embeds itself":   {withField("A") + "types:\n  A: {embeds: [A]}", diag.Cycle, 7, "itself"},
		"holds itself": {
			withField("A") + "types:\n  A: {maxDepth: 2, properties: {a: {type: A, required: true}}}",
			diag.Cycle, 7, "by value",
		},
		"copy of itself": {
			withField("A") + "types:\n  A: {properties: {a: {type: A, properties: {b: string}}}}",
			diag.Cycle, 7, "copy",
		},
		"upstream recursion": {withField("apiextensionsv1.CustomResourceValidation"), diag.GoType, 5, "go: {type}"},
		"embedded twice": {
			withSpec("{embeds: [A], properties: {a: bool}}") + "types: {A: {properties: {a: string}}}",
			diag.Duplicate, 5, `"a"`,
		},
		"embedded scalar": {withSpec("{embeds: [string]}"), diag.InvalidValue, 5, "embedded"},
		"wrong Go type":   {withField("{type: string, go: {type: int32}}"), diag.GoType, 5, "integer"},
		"build marker": {
			withField("{type: string, go: {markers: [build ignore]}}"),
			diag.InvalidValue, 5, "constraint",
		},
		"union of a stranger": {
			withSpec("{properties: {git: string, b: string}, exactlyOneOf: [gti, b]}"),
			diag.Union, 5, `"git"`,
		},
		"union of a required": {
			withSpec("{properties: {a: string, b: string}, required: [a], atMostOneOf: [a, b]}"),
			diag.Union, 5, "required",
		},
		"immutable in a list": {
			withField("{items: {properties: {a: {type: string, immutable: true}}}}"),
			diag.Immutable, 5, "on spec.f instead",
		},
		"immutable any":        {withField("{type: any, immutable: true}"), diag.Immutable, 5, "on spec instead"},
		"immutable odd name":   {withSpec(`{properties: {3d: {type: string, immutable: true}}}`), diag.Immutable, 5, `"3d"`},
		"immutable quantities": {withField("{type: map<quantity>, immutable: true}"), diag.Canonical, 5, "maxProperties"},
		"duration pattern":     {withField("{type: duration, pattern: h$}"), diag.Canonical, 5, "4h0m0s"},
		"lost zero": {
			withSpec("{required: true, properties: {f: {type: bool, default: true, go: {pointer: false}}}}"),
			diag.LostZero, 5, "pointer",
		},
		"inert default": {withField("{type: bool, default: true}"), diag.InertDefault, 5, "default: {}"},
		"bare metadata": {withSpec("{properties: {metadata: object}}"), diag.PrunedMetadata, 5, "ObjectMeta"},
		"bare object":   {withField("object"), diag.PrunedObject, 5, "preserveUnknownFields"},
		"bare items":    {withField("list<object>"), diag.PrunedObject, 5, "preserveUnknownFields"},
		"immutable embedded": {
			withSpec("{embeds: [A]}") + "types: {A: {immutable: true, properties: {a: bool}}}",
			diag.Immutable, 5, "embedded",
		},
		"immutable below maxDepth": {
			withField("{type: A, immutable: true}") + "types: {A: {maxDepth: 1, belowMaxDepth: preserve, properties: {a: A}}}",
			diag.Immutable, 5, "undeclared",
		},
		"immutable in one version": {
			head + "kinds: {A: {storage: true, conversion: {strategy: None}, spec: {properties: {a: bool}}}}\n---\n" +
				"{group: test.example.com, version: v2, extends: v1, kinds: {A: {spec: {properties: {a: {immutable: true}}}}}}",
			diag.ImmutableVersion, 6, "through v1",
		},
		"embedded quantity": {withField("resource.QuantityValue"), diag.GoType, 5, "embeds"},
		"dyn on 1.30": {
			withField(`{type: list<string>, maxItems: 8, validations: ["dyn(self).all(x, x != '')"]}`) + `kubernetes: "1.30"`,
			diag.CELCost, 5, "from 1.33",
		},
		"column filter": {
			head + "kinds:\n  Thing: {printerColumns: [{name: A, jsonPath: '.c[?(@.typ==\"A\")].status'}], " +
				"properties: {c: conditions}}",
			diag.UnknownPath, 5, `"type"`,
		},
		"column path": {
			head + "kinds:\n  Thing: {printerColumns: [{name: A, jsonPath: .spec.sise}], spec: {properties: {size: int32}}}",
			diag.UnknownPath, 5, `"size"`,
		},
		"selectable path": {
			head + "kinds:\n  Thing:\n    selectableFields: [.spec.x]\n    spec: {properties: {a: string}}",
			diag.CRDRefused, 6, "selectableFields",
		},
		"one plural":     {head + "kinds:\n  Thing: {}\n  Other: {plural: things}", diag.Duplicate, 5, "things"},
		"options kind":   {head + "kinds:\n  ListOptions: {}", diag.InvalidName, 5, "apimachinery"},
		"bad short name": {head + "kinds:\n  Thing:\n    shortNames: [A_b]", diag.CRDRefused, 6, "shortNames"},
		"built-in group": {
			"kindsmith: v1\ngroup: rbac.authorization.k8s.io\nversion: v1\nkinds: {Thing: {}}",
			diag.InvalidName, 2, "built into",
		},
		"dotless group": {
			"kindsmith: v1\ngroup: things\nversion: v1\nkinds: {Thing: {}}",
			diag.InvalidName, 2, "no dot",
		},
		"protected group": {
			"kindsmith: v1\ngroup: things.k8s.io\nversion: v1\nkinds: {Thing: {}}",
			diag.CRDRefused, 4, "api-approved",
		},
		"one first label": {
			head + "kinds: {A: {}}\n---\ngroup: test.example.org\nversion: v1\nkinds: {B: {}}",
			diag.OutputPath, 7, "go: {package",
		},
		"no storage": {
			head + "kinds: {A: {}}\n---\ngroup: test.example.com\nversion: v2\nkinds: {A: {}}",
			diag.Storage, 8, "storage: true",
		},
		"no conversion": {
			head + "kinds: {A: {storage: true}}\n" +
				"---\ngroup: test.example.com\nversion: v2\nextends: v1\nkinds: {A: {spec: string}}",
			diag.ConversionMissing, 9, "at spec",
		},
		"import cycle": {
			head + "types: {A: {properties: {b: v2.B}}, C: string}\n" +
				"---\ngroup: test.example.com\nversion: v2\ntypes: {B: {properties: {c: v1.C}}}",
			diag.Cycle, 8, "api/test/v1 → api/test/v2 → api/test/v1",
		},
		"unused waiver": {withField("{type: string, waive: [lost-zero]}"), diag.UnusedWaiver, 5, "remove"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			found := projecttest.Try(t, c.spec).Report()
			if len(found) != 1 || found[0].Code != c.code || found[0].Pos.Line != c.line || found[0].Hint == "" ||
				!strings.Contains(found[0].Message+found[0].Hint, c.says) {
				t.Errorf("want one %s on line %d that says %q, got:\n%s", c.code, c.line, c.says, diag.Text(found, false))
			}
		})
	}
}

func TestAWaiverHoldsAtAndBelowItsNode(t *testing.T) {
	found := projecttest.Try(t, head+`kinds:
  Thing:
    properties:
      quiet: {waive: [unsatisfiable], properties: {a: {type: int32, minimum: 2, maximum: 1}}}
      loud: {type: int32, minimum: 2, maximum: 1}
`).Report()
	if len(found) != 1 || found[0].Pos.Line != 8 {
		t.Errorf("want only the warning on line 8, got:\n%s", diag.Text(found, false))
	}
}

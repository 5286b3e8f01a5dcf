package spec

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func node(t *testing.T, text string) *yamldoc.Node {
	t.Helper()
	var diags diag.List
	nodes, _ := yamldoc.Parse("f", []byte(text), yamldoc.Spec, diag.Sources{}, &diags)
	if len(nodes) != 1 || diags.Errors() > 0 {
		t.Fatalf("%s: %v", text, diags.Sorted())
	}
	return nodes[0]
}

func TestReadGivesEachValueItsForm(t *testing.T) {
	var diags diag.List
	block := Read(node(t, "{description: 1.10, nullable: yes, maxItems: 1e3, "+
		"x-kubernetes-list-map-keys: [on], title: ~, go: {name: N}}"), Schema, &diags)
	got := jsonval.Text([]any{block.Text("description"), *block.Flag("nullable"), block.Get("maxItems").Value,
		block.Get("listMapKeys").Value, block.Has("title"), block.Block("go").Text("name")})
	if want := `["1.10",true,1000,["on"],false,"N"]`; got != want || diags.Errors() > 0 {
		t.Errorf("got %s, want %s\n%v", got, want, diags.Sorted())
	}
}

func TestProblemsOfSchemas(t *testing.T) {
	for text, want := range map[string]string{
		"{$ref: x}":                   "CRDs have no references",
		"{max_length: 1}":             `did you mean "maxLength"?`,
		"{colour: string}":            "put it under `properties`",
		"{description: one, and two}": "a comma ends the value",
		"{listType: set, x-kubernetes-list-type: set}": "are the same key",
		"{maxItems: -1}":                                  "a whole number from 0",
		"{maxItems: 1.5}":                                 "a whole number from 0",
		"{maxItems: '3'}":                                 "remove the quotes",
		"{multipleOf: '0.5'}":                             "remove the quotes",
		"{nullable: 'true'}":                              "remove the quotes",
		"{type: [string]}":                                "list<T>",
		"{validations: [{message: m}]}":                   `needs "rule"`,
		"{validations: [{rul: r}]}":                       `did you mean "rule"?`,
		"{validations: [{rule: r, message: {text: no}}]}": "quote text",
	} {
		var diags diag.List
		Read(node(t, text), Schema, &diags)
		if got := diag.Text(diags.Sorted(), false); !strings.Contains(got, want) || diags.Errors() != 1 {
			t.Errorf("%s: want only %q, got:\n%s", text, want, got)
		}
	}
}

func TestPatch(t *testing.T) {
	for name, test := range map[string]struct{ base, patch, want string }{
		"adds and removes": {"{properties: {a: string, b: bool}}", "{properties: {a: null, c: bytes}}",
			"{properties: {b: bool, c: bytes}}"},
		"lists replace": {"{type: string, enum: [a, b]}", "{enum: [c]}", "{type: string, enum: [c]}"},
		"bare type":     {"string", "{maxLength: 3}", "{type: string, maxLength: 3}"},
		"same type":     {"{type: bool, default: true}", "boolean", "{type: boolean, default: true}"},
		"implied type":  {"{properties: {a: string}}", "{type: object}", "{properties: {a: string}, type: object}"},
		"changed type": {"{type: string, pattern: x, description: d, required: true}", "int32",
			"{description: d, required: true, type: int32}"},
		"required list goes": {"{properties: {a: string}, required: [a]}", "string", "{type: string}"},
		"either name":        {"{x-kubernetes-list-type: set, minItems: 1}", "{listType: null}", "{minItems: 1}"},
		"property named key": {"{properties: {type: {type: string, pattern: x}}}", "{properties: {type: {pattern: y}}}",
			"{properties: {type: {type: string, pattern: y}}}"},
		"nested blocks": {"{subresources: {status: {}, scale: {a: 1}}}", "{subresources: {scale: null}}",
			"{subresources: {status: {}}}"},
	} {
		var diags diag.List
		base := node(t, test.base)
		got := Patch(base, node(t, test.patch), &diags)
		if jsonval.Text(got) != jsonval.Text(node(t, test.want)) || len(diags.Sorted()) > 0 {
			t.Errorf("%s: got %s, want %s\n%v", name, jsonval.Text(got), test.want, diags.Sorted())
		}
		if jsonval.Text(base) != jsonval.Text(node(t, test.base)) {
			t.Errorf("%s: the base was changed", name)
		}
	}
}

func TestPatchWarnsOfANullThatRemovesNothing(t *testing.T) {
	var diags diag.List
	Patch(node(t, "{properties: {storage: string}}"), node(t, "{properties: {storgae: null}}"), &diags)
	if found := diags.Sorted(); len(found) != 1 || found[0].Code != diag.NothingRemoved ||
		found[0].Hint != `did you mean "storage"?` {
		t.Errorf("got %v", found)
	}
}

func TestInheritLeavesVersionFlagsBehind(t *testing.T) {
	got := jsonval.Text(Inherit(node(t, "{storage: true, served: false, moved: {a: b}, plural: xs}")))
	if got != `{"plural":"xs"}` {
		t.Errorf("got %s", got)
	}
}

func TestParseType(t *testing.T) {
	expr, err := ParseType(" map< list<other.example.com/v1.Backup> >")
	if err != nil || expr.Qualifier != "other.example.com/v1" ||
		expr.Element().String() != "list<other.example.com/v1.Backup>" {
		t.Errorf("got %+v, %v", expr, err)
	}
	for source, want := range map[string]string{
		"[]string": "write list<string>", "string[]": "write list<string>", "map[string]int32": "write map<int32>",
		"*Backup":            "write Backup",
		"map<string, int32>": "one parameter", "array<string>": "the collections are", "list<string": "end each <",
		"list<>": "write a name", "a.": "write a name",
		strings.Repeat("list<", 50_000) + "x" + strings.Repeat(">", 50_000): "nesting limit",
	} {
		if _, err := ParseType(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", source, err, want)
		}
	}
}

func FuzzParseType(f *testing.F) {
	for _, seed := range []string{"string", "list<map<a.b/v1.C>>", "set< x >", "[]x", "map[string]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		expr, err := ParseType(source)
		if err != nil {
			return
		}
		if again, err := ParseType(expr.String()); err != nil || again.String() != expr.String() {
			t.Errorf("%q prints as %q, which parses as %q, %v", source, expr, again, err)
		}
	})
}

package converter

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"
)

const group = "example.com"

// tableOf returns a table for the kind Thing in v1 and v2, whose spec has these fields. So does the struct Item.
func tableOf(spec, item []Field) *Table {
	return &Table{Group: group, Kinds: []*Kind{{
		Name: "Thing", Storage: "v2", Versions: []*Version{{Name: "v1"}, {Name: "v2"}},
		Links: []Link{{Before: "v1", After: "v2", Structs: map[string][]Field{
			"Thing": {{Before: "spec", After: "spec", Value: Struct("Spec")}}, "Spec": spec, "Item": item,
		}}},
	}}}
}

func parse(t *testing.T, text string) any {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return decode(string(data))
}

func thing(t *testing.T, spec string) map[string]any {
	t.Helper()
	return parse(t, "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: "+spec+"}").(map[string]any)
}

// convertTo converts a copy of an object, as the webhook does.
func convertTo(t *testing.T, table *Table, object map[string]any, version string) map[string]any {
	t.Helper()
	from := schema.FromAPIVersionAndKind(object["apiVersion"].(string), "Thing")
	text, err := table.ConvertJSON([]byte(encode(object)), from, version)
	if err != nil {
		t.Fatal(err)
	}
	return decode(string(text)).(map[string]any)
}

func savedIn(object map[string]any) any {
	text, _ := annotationsOf(object)[group+"/conversion-data"].(string)
	return Path{"lost", "v1>v2"}.get(decode(text))
}

func expect(t *testing.T, what string, got any, want string) {
	t.Helper()
	if got == absent {
		got = nil
	}
	if difference := cmp.Diff(parse(t, want), got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

var (
	lacksExtra = []Field{{Before: "extra"}}
	byName     = List{Keys: []Key{{Before: "name", After: "name", Unset: `"main"`}}, Items: Struct("Item")}
	numbers    = Hooks{
		FromBefore: Func(strconv.Atoi),
		FromAfter:  Func(func(number int) (string, error) { return strconv.Itoa(number), nil }),
	}
)

func sameName(value Value) []Field { return []Field{{Before: "a", After: "a", Value: value}} }

func TestEachKindOfChangeShowsAndComesBack(t *testing.T) {
	for name, test := range map[string]struct {
		fields            []Field
		spec, want, saved string
	}{
		"nothing listed": {nil, "{a: 4h, b: null}", "{a: 4h, b: null}", ""},
		"swapped names": {
			[]Field{{Before: "a", After: "b"}, {Before: "b", After: "a"}}, "{a: 1, b: 2}", "{a: 2, b: 1}", "",
		},
		"dropped zero":                 {[]Field{{Before: "a"}}, "{a: false}", "{}", "{spec.a: false}"},
		"unrelated fields of one name": {[]Field{{Before: "a"}, {After: "a"}}, "{a: 1}", "{}", "{spec.a: 1}"},
		"moved down": {
			[]Field{{Before: "a", After: "o.a"}, {After: "o", Open: true}}, "{a: 1}", "{o: {a: 1}}", "",
		},
		"empty parent": {
			[]Field{{Before: "o.a", After: "a"}, {Before: "o", Open: true}}, "{o: {}}", "{}", "{'spec.o?': true}",
		},
		"newly required": {
			[]Field{{Before: "a", After: "a", ZeroAfter: Zero{Use: Written, JSON: "0"}}}, "{}", "{a: 0}", "{'spec.a?': false}",
		},
		"list map": {
			sameName(byName), "{a: [{name: b, extra: 1}, {extra: 2}]}", "{a: [{name: b}, {}]}",
			`{'spec.a["b"].extra': 1, 'spec.a["main"].extra': 2}`,
		},
		"map": {
			sameName(Map{Struct("Item")}), "{a: {b.c: {extra: 1}}}", "{a: {b.c: {}}}", `{'spec.a["b.c"].extra': 1}`,
		},
		"merged values": {
			sameName(Renamed{{`"x"`, `"X"`}, {`"ex"`, `"X"`}}), "{a: ex}", "{a: X}", "{spec.a: {actual: ex, computed: x}}",
		},
		"rounded duration": {
			sameName(Unit{Duration: "s", Integer: After}), "{a: 1500ms}", "{a: 1}",
			"{spec.a: {actual: 1500ms, computed: 1s}}",
		},
		"quantity": {sameName(Unit{Quantity: "Mi", Integer: Before}), "{a: 2048}", "{a: 2Gi}", ""},
		"too large for int32": {
			sameName(Resized{Int32: After}), "{a: 5000000000}", "{a: 2147483647}",
			"{spec.a: {actual: 5000000000, computed: 2147483647}}",
		},
		"first item":    {sameName(FirstItem{List: Before}), "{a: [1, 2]}", "{a: 1}", "{spec.a: [1, 2]}"},
		"no first item": {sameName(FirstItem{List: Before}), "{a: []}", "{}", "{spec.a: []}"},
		"list to map": {
			sameName(ListAndMap{Key: "k", Value: "v"}), "{a: [{k: b, v: 1, w: 2}, {k: a, v: 3}]}", "{a: {a: 3, b: 1}}",
			`{'spec.a#': [b, a], 'spec.a["b"]+': {w: 2}}`,
		},
		"hook":            {sameName(numbers), "{a: '7'}", "{a: 7}", ""},
		"hook that fails": {sameName(numbers), "{a: seven}", "{}", "{spec.a: {actual: seven}}"},
		"hook that panics": {
			sameName(Hooks{FromBefore: Func(func(string) (int, error) { panic(errors.New("no")) })}),
			"{a: b}", "{}", "{spec.a: {actual: b}}",
		},
		"unknown fields that are lost": {
			[]Field{{Before: "*", Unknown: &Unknown{Before: []string{"a"}}}}, "{a: 1, b: 2}", "{a: 1}", "{spec.*: {b: 2}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			table, original := tableOf(test.fields, lacksExtra), thing(t, test.spec)
			converted := convertTo(t, table, original, "v2")
			expect(t, "the spec", converted["spec"], test.want)
			expect(t, "what is saved", savedIn(converted), test.saved)
			if difference := cmp.Diff(original, convertTo(t, table, converted, "v1")); difference != "" {
				t.Errorf("after the way back (-want +got):\n%s", difference)
			}
		})
	}
}

func TestAnEditWins(t *testing.T) {
	for name, test := range map[string]struct {
		fields             []Field
		spec, edited, want string
	}{
		"reordered": {
			sameName(byName), "{a: [{name: b, extra: 1}, {name: c, extra: 2}]}", "{a: [{name: d}, {name: b}]}",
			"{a: [{name: d}, {name: b, extra: 1}]}",
		},
		"parent removed": {sameName(Struct("Item")), "{a: {extra: 1}}", "{}", "{}"},
		"parent emptied by an apply": {
			sameName(Struct("Item")), "{a: {b: 1, extra: 1}}", "{a: null}", "{a: {extra: 1}}",
		},
		"rounded value": {sameName(Unit{Duration: "s", Integer: After}), "{a: 1500ms}", "{a: 2}", "{a: 2s}"},
		"first item":    {sameName(FirstItem{List: Before}), "{a: [1, 2, 3]}", "{a: 2}", "{a: [2, 3]}"},
	} {
		t.Run(name, func(t *testing.T) {
			table := tableOf(test.fields, lacksExtra)
			converted := convertTo(t, table, thing(t, test.spec), "v2")
			converted["spec"] = parse(t, test.edited)
			expect(t, "the spec", convertTo(t, table, converted, "v1")["spec"], test.want)
		})
	}
}

func TestAFieldGoesWithItsMarker(t *testing.T) {
	table := tableOf([]Field{{Before: "a"}}, nil)
	converted := convertTo(t, table, thing(t, "{a: {b: 1, c: 2}}"), "v2")
	delete(annotationsOf(converted), marker(table.Annotation()+".", "v1>v2", Path{"spec", "a", "b"}, int64(1)))
	expect(t, "the spec", convertTo(t, table, converted, "v1")["spec"], "{a: {c: 2}}")
}

func TestPathsReadAsTheyAreWritten(t *testing.T) {
	for text, want := range map[string]Path{
		`spec.steps["a]\"."][2].b`: {"spec", "steps", `["a]\"."]`, "[2]", "b"},
		`a[*][80,"TCP"]`:           {"a", Each, `[80,"TCP"]`},
		`a[`:                       {"a", "["},
	} {
		if got := parsePath(text); !slices.Equal(got, want) || got.String() != text {
			t.Errorf("%s: got %q", text, []string(got))
		}
	}
}

func TestFollowTakesTheInnermostMove(t *testing.T) {
	moves := []Move{
		{parsePath("a[*].b"), parsePath("x[*].y.z")}, {parsePath("a"), parsePath("x")}, {parsePath("a[*].gone"), nil},
	}
	for from, want := range map[string]string{"a[3].b.c": "x[3].y.z.c", "a[3].d": "x[3].d", "e": "e", "a[0].gone": ""} {
		if got, _ := Follow(moves, parsePath(from)); got.String() != want {
			t.Errorf("%s: got %s, want %s", from, got, want)
		}
	}
}

func FuzzAnnotation(f *testing.F) {
	f.Add(`{"version":1,"lost":{"v1>v2":{"spec.a[\"b\"].extra":1,"spec.l#":"0","spec.m#":[1],"spec.m[\"a\"]+":7,"":{}}}}`)
	f.Add(`{"version":1,"lost":{"v1>*":{"[":{"written":1},"spec.a[9]":{}}},"markerDepth":1}`)
	table := tableOf([]Field{
		{Before: "a", After: "a", Value: byName}, {Before: "l", After: "l", Value: List{Items: Struct("Item")}},
		{Before: "m", After: "m", Value: ListAndMap{Key: "k", Value: "v"}},
	}, lacksExtra)
	f.Fuzz(func(t *testing.T, annotation string) {
		object := thing(t, "{a: [{name: b}], l: [{}], m: {a: 1}}")
		object["apiVersion"] = group + "/v2"
		Path{"metadata", "annotations"}.ensure(object)[table.Annotation()] = strings.ToValidUTF8(annotation, "")
		if name := metadataOf(convertTo(t, table, object, "v1"))["name"]; name != "a" {
			t.Errorf("the name is now %v", name)
		}
	})
}

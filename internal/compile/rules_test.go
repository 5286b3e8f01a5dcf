package compile_test

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// validator returns a function that says whether the server takes an update of a spec, or a creation if old is "".
func validator(t *testing.T, text string) func(old, updated string) bool {
	t.Helper()
	p := projecttest.Load(t, text)
	if found := p.Report(); len(found) > 0 {
		t.Fatal(diag.Text(found, false))
	}
	validator := server.NewValidator(p.CRDs[0].CRD, 0)
	object := func(spec string) jsonval.Object {
		const header = "apiVersion: test.example.com/v1, kind: Thing, metadata: {name: a, namespace: default}"
		return parse(t, "{"+header+", spec: "+spec+"}")
	}
	return func(old, updated string) bool {
		if old == "" {
			return validator.Create(object(updated)).Accepted()
		}
		return validator.Update(object(updated), object(old)).Accepted()
	}
}

func TestImmutable(t *testing.T) {
	accepts := validator(t, withSpec(`{properties: {
      outer: {properties: {namespace: {type: string, immutable: true}, free: string}},
      wait: {type: duration, immutable: true},
      size: {type: quantity, immutable: true},
      limits: {immutable: true, properties: {
        cpu: quantity, waits: {type: list<duration>, maxItems: 4}, caps: {type: map<quantity>, maxProperties: 4}}},
      users: {maxItems: 8, listMapKeys: [name], items: {properties: {
        name: {type: string, required: true}, uid: {type: int32, immutable: true}}}}}}`))
	for _, c := range []struct {
		old, updated string
		want         bool
	}{
		{"{outer: {namespace: a}}", "{outer: {namespace: a, free: b}}", true},
		{"{outer: {namespace: a}}", "{outer: {namespace: b}}", false},
		{"{outer: {namespace: a}}", "{outer: {}}", false},
		{"{outer: {namespace: a}}", "{}", false},
		{"{outer: {namespace: a}}", "null", false},
		{"null", "{outer: {namespace: a}}", false},
		{"null", "{outer: {free: a}}", true},
		{"{wait: 4h}", "{wait: 4h0m0s}", true},
		{"{wait: 4h}", "{wait: 5h}", false},
		{"{size: 1000m}", "{size: 1}", true},
		{"{size: 1Gi}", "{size: 1G}", false},
		{"{limits: {cpu: 1000m, waits: [1h], caps: {a: 2}}}", "{limits: {cpu: '1', waits: [60m], caps: {a: '2'}}}", true},
		{"{limits: {waits: [1h, 2h]}}", "{limits: {waits: [2h, 1h]}}", false},
		{"{limits: {caps: {a: 2}}}", "{limits: {caps: {b: 2}}}", false},
		{"{users: [{name: a, uid: 1}]}", "{users: [{name: b, uid: 2}]}", true},
		{"{users: [{name: a, uid: 1}]}", "{users: [{name: a}]}", false},
		{"{users: [{name: a, uid: 1}]}", "{users: [{name: b}, {name: a, uid: 2}]}", false},
	} {
		if got := accepts(c.old, c.updated); got != c.want {
			t.Errorf("%s → %s: accepted is %v", c.old, c.updated, got)
		}
	}
}

func TestUnionsMeanTheSameAsCELAndAsKeywords(t *testing.T) {
	counts := map[string][4]bool{
		"exactlyOneOf": {false, true, false, false},
		"atMostOneOf":  {true, true, false, false},
		"atLeastOneOf": {false, true, true, true},
	}
	for keyword, want := range counts {
		for _, third := range []string{"string", "any"} {
			properties := "{dry-run: string, namespace: string, c: " + third + "}"
			accepts := validator(t, withSpec("{"+keyword+": [dry-run, namespace, c], properties: "+properties+"}"))
			for set := range 8 {
				var members []string
				for i, name := range []string{"dry-run", "namespace", "c"} {
					if set&(1<<i) != 0 {
						members = append(members, name+": x")
					}
				}
				if got := accepts("", "{"+strings.Join(members, ", ")+"}"); got != want[len(members)] {
					t.Errorf("%s with %s: %v accepted is %v", keyword, third, members, got)
				}
			}
		}
	}
}

func TestAUnionPastTheCostBudgetBecomesOneOf(t *testing.T) {
	text := withField("{type: list<list<U>>, maxItems: 10000, items: {maxItems: 10000}}") +
		"types: {U: {properties: {a: string, b: string}, exactlyOneOf: [a, b]}}"
	if accepts := validator(t, text); !accepts("", "{f: [[{a: x}]]}") || accepts("", "{f: [[{a: x, b: y}]]}") {
		t.Error("the union does not hold")
	}
}

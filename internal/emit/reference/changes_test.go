package reference

import (
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

func TestChanges(t *testing.T) {
	const items = "{items: {properties: {"
	for name, test := range map[string]struct {
		first, second, moved string
		want                 []string
	}{
		"same": {"a: string", "a: string", "", nil},
		"added, removed and retyped": {
			"a: string, b: bool", "a: int32, c: {properties: {d: bool}}", "",
			[]string{"spec.a: Now integer (int32), was string", "spec.b: Removed", "spec.c: Added: object"},
		},
		"swapped": {
			"a: string, b: string", "a: string, b: string", "spec.a: spec.b, spec.b: spec.a",
			[]string{"spec.a: Moved from spec.b", "spec.b: Moved from spec.a"},
		},
		"in place of another": {
			"a: string, b: string", "b: string", "spec.a: spec.b",
			[]string{"spec.b: Moved from spec.a<br>The earlier field of this name is removed"},
		},
		"into an object of its own name": {
			"a: string", "a: {properties: {b: string}}", "spec.a: spec.a.b",
			[]string{"spec.a: Added: object", "spec.a.b: Moved from spec.a"},
		},
		"up into the parent": {
			"a: bool, in: {properties: {b: string}}", "a: bool, b: string", "spec.in: spec",
			[]string{"spec.b: Moved from spec.in.b", "spec.in: Removed"},
		},
		"down from the parent": {
			"a: bool, b: string", "a: bool, in: {properties: {b: string}}", "spec: spec.in",
			[]string{"spec.in: Added: object", "spec.in.b: Moved from spec.b"},
		},
		"with its list": {
			"a: " + items + "name: string, b: bool}}}", "c: " + items + "name: string, d: bool}}}",
			`"spec.a[*].b": "spec.c[*].d"`,
			[]string{"spec.c: Moved from spec.a", "spec.c[*].d: Moved from spec.a[*].b"},
		},
		"from a quoted name": {
			"a.io/b: bool", "b: bool", `'spec["a.io/b"]': spec.b`,
			[]string{`spec.b: Moved from spec["a.io/b"]`},
		},
		"to a quoted name": {
			"b: {properties: {c: bool}}", "a.b: {properties: {c: bool}}", `"spec['b']": "spec['a.b']"`,
			[]string{`spec["a.b"]: Moved from spec.b`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := projecttest.Load(t, `{kindsmith: v1, group: a.example.com, version: v1, kinds: {Job: {
  storage: true, conversion: {service: a/b}, spec: {properties: {`+test.first+`}}}}}
---
{group: a.example.com, version: v2, kinds: {Job: {moved: {`+test.moved+`}, spec: {properties: {`+test.second+`}}}}}`)
			kinds := p.API.Resources()[0].Versions
			var got []string
			for _, change := range changes(kinds[0], kinds[1]) {
				got = append(got, strings.ReplaceAll(change.Field+": "+change.Change, "`", ""))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

package compile_test

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// gatedSpec has the gates B and C, and a kind whose keys are v1. v2, if any, is the patch of a second version.
func gatedSpec(v1, v2 string) string {
	text := head + "gates: {B: b, C: c}\nwaive: [conversion-none, unconverted-value]\n" +
		"kinds: {Thing: {storage: true, conversion: {strategy: None}, " + v1 + "}}\n"
	if v2 != "" {
		text += "---\ngroup: test.example.com\nversion: v2\nextends: v1\nkinds: {Thing: {" + v2 + "}}\n"
	}
	return text
}

func field(schema string) string { return "properties: {f: {" + schema + "}}" }

func TestGatesCompose(t *testing.T) {
	const twoEnums = "type: string, enum: [A], with: {B: {enum: [A, B]}, C: {enum: [A, C]}}"
	rules := func(texts ...string) string {
		return "x-kubernetes-validations: [{rule: " + strings.Join(texts, "}, {rule: ") + "}]"
	}
	for _, c := range []struct{ v1, v2, gates, want string }{
		{field(twoEnums), "", "B C", "enum: [A, B, C]"},
		{field(twoEnums), "", "C", "enum: [A, C]"},
		{field(twoEnums), "", "", "enum: [A]"},
		{field("type: string, enum: [A, Z], with: {B: {enum: [A]}, C: {enum: [A, Z, C]}}"), "", "B C", "enum: [A, C]"},
		{
			field("type: string, enum: [A], with: {C: {enum: [A, C]}}") + ", with: {B: {" + field("enum: [A, B]") + "}}",
			"", "B C", "enum: [A, B, C]",
		},
		{field("type: int64, maximum: 9, with: {B: {maximum: 99}, C: {maximum: 50}}"), "", "B C", "maximum: 99"},
		{field("type: int64, with: {B: {maximum: 50}, C: {maximum: 99}}"), "", "B C", "maximum: 50"},
		{
			field("properties: {a: bool, b: bool}, with: {B: {required: [a]}, C: {required: [b]}}"),
			"", "B C", "required: [a, b]",
		},
		{
			field("type: int64, validations: [self > 0], with: {B: {validations: [self < 9]}, C: {validations: [self != 5]}}"),
			"", "B C", rules("self > 0", "self < 9", "self != 5"),
		},
		{
			field("type: int64, validations: [self > 0], with: {B: {validations: [self > 0, self < 9]}}"),
			"", "B", rules("self > 0", "self < 9"),
		},
		{
			field("type: int64, validations: [self > 0], " +
				"with: {B: {validations: [self < 9]}, C: {validations: [null, self > 5]}}"),
			"", "B C", rules("self < 9", "self > 5"),
		},
		{
			field("type: int64, validations: [self > 0], with: {B: {validations: [self < 9]}, C: {validations: null}}"),
			"", "B C", rules("self < 9"),
		},
		{
			field("union: {discriminator: t, members: {A: null}}, properties: {t: string}, with: {" +
				"B: {union: {members: {B: null}}}, C: {union: {discriminator: t, members: {A: null, C: null}}}}"),
			"", "B C", "properties: {t: {type: string, enum: [A, C, B]}}",
		},

		// A later version keeps what a gate does, and the gate what the version does.
		{field("type: string, enum: [A], with: {B: {enum: [A, X]}}"), field("enum: [A, B]"), "B", "enum: [A, B, X]"},
		{field("type: string, enum: [A], with: {B: {enum: [A, X]}}"), field("enum: [B]"), "B", "enum: [B, X]"},
		{field("type: string, enum: [A], with: {B: {enum: [A, X]}}"), field("enum: null"), "B", "enum: null"},
		{field("type: int64, maximum: 9, with: {B: {maximum: 99}}"), field("maximum: 200"), "B", "maximum: 200"},
		{
			field("type: string, pattern: a, with: {B: {pattern: b}}"), field("pattern: c, with: {B: {pattern: d}}"),
			"B", "pattern: d",
		},
		{
			field("properties: {a: bool, b: int64}, with: {B: {properties: {b: {maximum: 1}}}}"),
			field("properties: {b: null}"), "B", "properties: {a: {type: boolean}}",
		},
	} {
		t.Run(c.v1+" "+c.v2, func(t *testing.T) {
			crd := projecttest.Load(t, gatedSpec(c.v1, c.v2)).WithGates(strings.Fields(c.gates)).CRDs[0]
			versions := crd.Resource.Versions
			got := crd.Schemas[versions[len(versions)-1].Version()].Property("f").JSON()
			for key, want := range parse(t, c.want) {
				if !jsonval.Equal(got[key], want) {
					t.Errorf("got %s, want %s", jsonval.Text(got), c.want)
				}
			}
		})
	}
}

func TestGatesThatCannotHold(t *testing.T) {
	for _, c := range []struct{ v1, v2, says string }{
		{field("type: string, with: {B: {pattern: b}, C: {pattern: c}}"), "", `changes "pattern"`},
		{field("type: int64, maximum: 9, with: {B: {maximum: 99}, C: {maximum: 5}}"), "", `changes "maximum"`},
		{field("type: string, pattern: a, with: {B: {pattern: b}}"), field("pattern: c"), `changes "pattern"`},

		// Go is the same for every set.
		{field("type: string, with: {B: {default: b}}"), "", "the default"},
		{field("type: string, default: a, with: {B: {default: null}}"), "", "the default"},
		{field("type: string") + ", with: {B: {" + field("default: b") + "}}", "", "the default"},
		{field("type: integer, format: int32, with: {B: {format: int64}}"), "", "the Go type"},
		{field("type: string, format: date-time, with: {B: {format: null}}"), "", "the Go type"},
		{field("type: list<string>, with: {B: {items: {nullable: true}}}"), "", "the Go type"},
		{"with: {B: {scope: Cluster}}", "", "the scope"},
		{"with: {B: {plural: stuff}}", "", "the plural"},
		{"with: {B: {listKind: Things}}", "", "the listKind"},
	} {
		t.Run(c.v1+" "+c.v2, func(t *testing.T) {
			found := projecttest.Try(t, gatedSpec(c.v1, c.v2)).Report()
			if len(found) != 1 || found[0].Code != diag.Gate || !strings.Contains(found[0].Message, c.says) {
				t.Errorf("want one error that says %s, got:\n%s", c.says, diag.Text(found, false))
			}
		})
	}
	t.Run("a use undoes the gate of its type", func(t *testing.T) {
		text := gatedSpec(field("type: Mode, with: {C: {enum: [A, C]}}"), "") +
			"types: {Mode: {type: string, enum: [A], with: {B: {enum: [A, B]}}}}"
		if found := projecttest.Try(t, text).Report(); len(found) != 1 || found[0].Code != diag.Gate {
			t.Error(diag.Text(found, false))
		}
	})
}

func TestGoHasWhatAGateAddsToAKind(t *testing.T) {
	p := projecttest.Load(t, gatedSpec("with: {B: {subresources: {status: {}}, status: {properties: {a: bool}}}}", ""))
	kind, crd := p.API.Resources()[0].Versions[0], p.WithGates(nil).CRDs[0]
	if !kind.HasStatusSubresource() || kind.Type.Schema.Property("status") == nil {
		t.Error("Go lacks the status or its subresource")
	}
	if crd.Spec.Versions[0].Subresources != nil || crd.Schemas["v1"].Property("status") != nil {
		t.Error("the set without the gate has the status or its subresource")
	}
}

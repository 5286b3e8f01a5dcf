package resolve_test

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

func TestOmitEmptyTakesThePlaceOfOmitzero(t *testing.T) {
	for settings, want := range map[string]string{"{}": "omitzero", "{omitEmpty: true}": "omitempty"} {
		p := projecttest.Load(t, `{kindsmith: v1, group: a.io, version: v1, go: `+settings+`,
  kinds: {A: {spec: {properties: {list: list<string>, value: {type: time, go: {pointer: false}}}}}}}`)
		spec := p.API.Packages[0].Kinds[0].Type.Schema.Property("spec")
		for _, field := range append(spec.Schema.Underlying().Fields, spec) {
			if got := strings.Join(field.JSONOptions, ","); got != want {
				t.Errorf("with %s, %s is tagged %q, want %q", settings, field.Name, got, want)
			}
		}
	}
}

func TestPropertyHidesAnEmbeddedOneOfItsType(t *testing.T) {
	const head = `{kindsmith: v1, group: a.io, version: v1,
  types: {B: {properties: {n: string}}, C: {properties: {n: string}},
  Deep: {embeds: [B]}, Near: {properties: {n: {type: string, description: near}}}}, kinds: {A: {spec: `
	for _, schema := range []string{
		"{embeds: [B], properties: {n: {type: string, description: near}}}", "{embeds: [Deep, Near]}",
	} {
		spec := projecttest.Load(t, head+schema+"}}}").API.Packages[0].Kinds[0].Type.Schema.Property("spec").Schema
		all := spec.Properties()
		if len(all) != 1 || all[0].Field != spec.Property("n") || all[0].Schema.Text("description") != "near" {
			t.Errorf("%s has the properties %v", schema, all)
		}
	}
	for _, schema := range []string{"{embeds: [B], properties: {n: int32}}", "{embeds: [B, C]}", "{embeds: [B, Deep]}"} {
		report := projecttest.Try(t, head+schema+"}}}").Report()
		if len(report) != 1 || !strings.Contains(report[0].Message, "already has") {
			t.Errorf("%s: got %v", schema, report)
		}
	}
}

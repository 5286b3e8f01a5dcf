package resolve_test

import (
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/generator/internal/project/projecttest"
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

package openapi

import (
	"slices"
	"testing"
)

func TestParsePath(t *testing.T) {
	for text, want := range map[string]Path{
		"spec.steps[*].cmd": {"spec", "steps", Each, "cmd"},
		".spec":             {"spec"},
		`spec["a.io/b"].c`:  {"spec", "a.io/b", "c"},
		`spec.['a[0]']`:     {"spec", "a[0]"},
		"":                  nil,
		"spec..a":           nil,
		"spec[0]":           nil,
	} {
		got, err := ParsePath(text)
		if !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %q (%v), want %q", text, got, err, want)
		}
		if again, _ := ParsePath(got.String()); !slices.Equal(again, got) {
			t.Errorf("%q is printed as %s, which reads as %q", text, got, again)
		}
	}
}

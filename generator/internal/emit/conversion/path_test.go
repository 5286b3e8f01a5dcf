package conversion

import (
	"slices"
	"testing"
)

func TestParsePath(t *testing.T) {
	for text, want := range map[string]path{
		"spec.size":              {"spec", "size"},
		".spec.size":             {"spec", "size"},
		"spec.a[*][*].b":         {"spec", "a", each, each, "b"},
		`spec["a.io/b"].c`:       {"spec", "a.io/b", "c"},
		`spec.['a[0]']`:          {"spec", "a[0]"},
		"spec.*":                 {"spec", "*"},
		"":                       nil,
		"spec.":                  nil,
		"spec..size":             nil,
		"spec.steps[0]":          nil,
		"spec.steps[*]cmd":       nil,
		`spec[""]`:               nil,
		`spec["never closed.cmd`: nil,
	} {
		if got, err := parsePath(text); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("parsePath(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add(`spec.steps[*]["a.b"].c`)
	f.Fuzz(func(t *testing.T, text string) {
		if steps, err := parsePath(text); err == nil && len(steps) == 0 {
			t.Errorf("%q gives neither steps nor an error", text)
		}
	})
}

func TestConditionsReadWell(t *testing.T) {
	a, b, c := differs("a", "nil"), holds("b"), differs("c", "0")
	for want, got := range map[string]condition{
		"a != nil && b":              allOf(always, a, allOf(a, b)),
		"a != nil && (b || c != 0)":  allOf(a, anyOf(b, never, c)),
		"a == nil || (!b && c == 0)": allOf(a, anyOf(b, c)).not(),
		"b || (a != nil && c != 0)":  anyOf(b, allOf(a, c)),
		"a != nil && !b && c == 0":   allOf(a, anyOf(b, c).not()),
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if !allOf(a, never).isNever() || !anyOf(a, always).isAlways() || !never.not().isAlways() {
		t.Error("a constant does not decide its condition")
	}
}

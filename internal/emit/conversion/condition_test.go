package conversion

import "testing"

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

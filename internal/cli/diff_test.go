package cli

import (
	"strings"
	"testing"
)

func TestLongDiffIsCutOnlyForGitHub(t *testing.T) {
	diff := strings.Repeat("+line\n", 60)
	got, want := (&Session{Format: GitHub}).diffHint(diff), strings.Repeat("+line\n", 50)+"... and 10 more lines"
	if got != want {
		t.Errorf("github: got %q", got)
	}
	if got := (&Session{Format: JSON}).diffHint(diff); got+"\n" != diff {
		t.Errorf("json: got %q", got)
	}
}

func TestPaintDiff(t *testing.T) {
	got, want := paintDiff(" same\n-old\n+new\n", true), " same\n\x1b[31m-old\x1b[0m\n\x1b[32m+new\x1b[0m\n"
	if got != want {
		t.Errorf("got %q", got)
	}
}

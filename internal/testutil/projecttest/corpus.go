package projecttest

import (
	"path/filepath"
	"testing"
)

// CorpusCRDs returns the crds directory of each project in a corpus. It skips the test if no corpus is given, and
// fails the test if the corpus has no such directory.
func CorpusCRDs(tb testing.TB, corpus string) []string {
	tb.Helper()
	if corpus == "" {
		tb.Skip("needs -corpus, which `make corpus` passes")
	}
	return Glob(tb, filepath.Join(corpus, "*", "crds"))
}

// Glob returns the paths that match a pattern. It fails the test if there are none, as a loop over them tests nothing.
func Glob(tb testing.TB, pattern string) []string {
	tb.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil {
		tb.Fatal(err)
	}
	if len(paths) == 0 {
		tb.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

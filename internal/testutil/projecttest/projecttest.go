// Package projecttest loads specs for tests.
package projecttest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
)

// Try loads a spec in a new module, example.com/m, whatever is wrong with it.
func Try(tb testing.TB, text string) *compile.Project {
	tb.Helper()
	dir := tb.TempDir()
	for name, content := range map[string]string{"go.mod": "module example.com/m\n\ngo 1.24\n", "kindsmith.yaml": text} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	p, err := compile.Load(filepath.Join(dir, "kindsmith.yaml"), compile.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// Load is Try for a spec that has no errors.
func Load(tb testing.TB, text string) *compile.Project {
	tb.Helper()
	p := Try(tb, text)
	if p.Failed() {
		tb.Fatalf("the spec has errors:\n%s", diag.Text(p.Report(), false))
	}
	return p
}

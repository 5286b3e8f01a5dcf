// Package importtest imports CRDs for tests.
package importtest

import (
	"path/filepath"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/fromcrd"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
)

// Load loads the spec that `import crd` writes for a directory of CRDs.
func Load(tb testing.TB, dir string) *compile.Project {
	tb.Helper()
	var diags diag.List
	objects, err := manifest.Reader{Sources: diag.Sources{}, Diags: &diags, Mention: manifest.CRDKind}.Read(dir)
	if err != nil {
		tb.Fatal(err)
	}
	path := filepath.Join(tb.TempDir(), "kindsmith.yaml")
	result, err := fromcrd.Import(manifest.CRDs(objects, &diags), fromcrd.Options{SpecPath: path}, &diags)
	if result == nil {
		tb.Fatalf("%v\n%s", err, diag.Text(diags.Sorted(), false))
	}
	files := input.Memory{}
	for _, file := range result.Files {
		files[file.Path] = file.Content
	}
	p, err := compile.Load(path, compile.Options{Files: files, WithoutModule: true})
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

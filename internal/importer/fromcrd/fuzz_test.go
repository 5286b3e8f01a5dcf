package fromcrd_test

import (
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/fromcrd"
)

// FuzzImportCRD reads any text as CRDs: it gets diagnostics, or a spec that gives them back and Go that compiles.
func FuzzImportCRD(f *testing.F) {
	for _, path := range goldenInputs(f) {
		f.Add(readFile(f, path))
	}
	for _, text := range oddCRDs {
		f.Add(text)
	}
	// The first import loads libraries, which can take longer than the fuzzer allows one input.
	mustImport(f, readFile(f, "testdata/keywords/crds.yaml"))
	f.Fuzz(func(t *testing.T, text string) {
		switch a := read(text).run(t, fromcrd.Options{}); {
		case a.Result != nil:
			a.verify(t)
		case len(a.crds) > 0 && a.diags.Errors() == 0:
			t.Fatal("it failed without an error")
		case slices.ContainsFunc(a.diags.Sorted(), func(d diag.Diagnostic) bool { return d.Code == fromcrd.Different }):
			t.Fatal(a.report())
		}
	})
}

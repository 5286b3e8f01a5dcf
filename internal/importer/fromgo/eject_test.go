package fromgo

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
)

const repositoryRoot = "../../.."

var randomSpecs = flag.Uint64("specs", 0, "the number of random specs to eject and import")

// goldenModule starts a module like golden/, under whose path the specs name their hand-written packages.
func goldenModule(t *testing.T) string {
	t.Helper()
	module := t.TempDir()
	for _, file := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(repositoryRoot, file))
		must(t, err)
		write(t, filepath.Join(module, file),
			bytes.Replace(text, []byte("/kindsmith/kindsmith"), []byte("/kindsmith/kindsmith/golden"), 1))
	}
	return module
}

// goldenCase copies a spec, and the hand-written Go that it has in golden/.
func goldenCase(t *testing.T, name string) string {
	t.Helper()
	dir := filepath.Join(goldenModule(t), "cases", name)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(repositoryRoot, "specs", name))))
	err := os.CopyFS(dir, os.DirFS(filepath.Join(repositoryRoot, "golden/cases", name)))
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	return dir
}

func TestImportUndoesEject(t *testing.T) {
	skipIfShort(t)
	paths, err := filepath.Glob(filepath.Join(repositoryRoot, "specs/*", specName))
	if len(paths) == 0 {
		t.Fatal("no specs:", err)
	}
	for _, path := range paths {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "shipping" || name == "clients" || name == "aggregated" {
				t.Skip("gates, sets, `output.client` and `output.apiserver` do not come back")
			}
			checkRoundTrip(t, goldenCase(t, name))
		})
	}
	for seed := range *randomSpecs {
		t.Run(fmt.Sprint("random", seed), func(t *testing.T) {
			t.Parallel()
			dir := goldenModule(t)
			write(t, filepath.Join(dir, specName), specs.Random(seed))
			checkRoundTrip(t, dir)
		})
	}
}

func checkRoundTrip(t *testing.T, dir string) {
	t.Helper()
	ejected := generate(t, dir, render.Options{Eject: true})
	before := exportedAPI(t, dir)
	must(t, os.Remove(filepath.Join(dir, specName)))

	var patterns []string
	for _, pkg := range ejected.API.Packages {
		patterns = append(patterns, "./"+pkg.Dir)
	}
	result := mustImport(t, dir, patterns...)
	expectOnlyMarkerWarnings(t, result)
	follow(t, dir, result)
	imported := generate(t, dir, render.Options{})

	if len(imported.CRDs) != len(ejected.CRDs) {
		t.Errorf("%d CRDs, want %d", len(imported.CRDs), len(ejected.CRDs))
	}
	for _, want := range ejected.CRDs {
		i := slices.IndexFunc(imported.CRDs, func(got *model.CRD) bool { return got.FileName() == want.FileName() })
		if i < 0 {
			t.Fatalf("%s is missing", want.FileName())
		}
		for _, difference := range want.Differences(imported.CRDs[i].CRD) {
			t.Errorf("%s: %s", want.FileName(), difference)
		}
	}
	after := exportedAPI(t, dir)
	for _, line := range missing(before, after) {
		t.Error("lost:", line)
	}
	for _, line := range missing(after, before) {
		t.Error("gained:", line)
	}
}

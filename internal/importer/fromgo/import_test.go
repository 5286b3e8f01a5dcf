package fromgo

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
)

var update = flag.Bool("update", false, "rewrite the `want` file of each case")

const stubs = "testdata/apimachinery.txtar"

func TestMain(m *testing.M) {
	if err := os.Setenv("KINDSMITH_CACHE", "off"); err != nil {
		panic(err)
	}
	m.Run()
}

func readArchive(tb testing.TB, path string) *txtar.Archive {
	tb.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return archive
}

// module writes a module with the stubs and the files.
func module(t *testing.T, files ...txtar.File) string {
	t.Helper()
	dir := t.TempDir()
	archive := readArchive(t, stubs)
	archive.Files = append(archive.Files, files...)
	tree, err := txtar.FS(archive)
	if err == nil {
		err = os.CopyFS(dir, tree)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func cases(t *testing.T) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) < 2 {
		t.Fatal(paths, err)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return filepath.ToSlash(path) == stubs })
}

func describe(result *Result) string {
	var out strings.Builder
	out.WriteString(diag.Text(result.Diagnostics, false))
	if slices.ContainsFunc(result.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }) {
		return out.String()
	}
	fmt.Fprintf(&out, "equal: %d of %d\ndelete: %v\nin the way: %v\nskipped: %v\ncopied: %v\n",
		result.Equal, result.Resources, result.Delete, result.InTheWay, result.Skipped, result.Copied)
	for _, file := range result.Spec {
		fmt.Fprintf(&out, "== %s\n%s", file.Path, file.Content)
	}
	for _, kept := range result.Keep {
		fmt.Fprintf(&out, "== %s %v\n%s", kept.Path+keepSuffix, kept.Names, kept.Content)
	}
	return out.String()
}

// Each case has the patterns as its comment, then the source, and last what the import gives.
func TestImport(t *testing.T) {
	skipIfShort(t)
	for _, path := range cases(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive := readArchive(t, path)
			dir := module(t, archive.Files...)
			result, err := Import(Options{Patterns: strings.Fields(string(archive.Comment)), Dir: dir, Spec: specName})
			if err != nil {
				t.Fatal(err)
			}
			want := &archive.Files[len(archive.Files)-1]
			if *update {
				want.Data = []byte(describe(result))
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(string(want.Data), describe(result)); diff != "" {
				t.Error(diff)
			}
			if errorsOf(result.Diagnostics) == "" {
				follow(t, dir, result)
				// The first run has none of the generated types, which hand-written ones may use.
				first, second := generate(t, dir, render.Options{}), generate(t, dir, render.Options{})
				for i, definition := range first.CRDs {
					if differences := definition.Differences(second.CRDs[i].CRD); len(differences) > 0 {
						t.Errorf("a second run changes %s: %v", definition.FileName(), differences)
					}
				}
			}
		})
	}
}

func TestWhatCannotBeLoadedIsAnError(t *testing.T) {
	dir := module(t, txtar.File{Name: "plain/a.go", Data: []byte("package plain\n")},
		txtar.File{Name: "broken/a.go", Data: []byte("package broken\ntype\n")})
	for pattern, want := range map[string]string{
		"./plain": "found no kinds", "./broken": "a.go:2", "./missing": "cannot load",
		"plain/a.go": "is a file", "plain": "write a directory as ./api",
	} {
		_, err := Import(Options{Patterns: []string{pattern}, Dir: dir, Spec: "kindsmith.yaml"})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", pattern, err, want)
		}
	}
	_, err := Import(Options{Patterns: []string{"."}, Dir: t.TempDir(), Spec: "kindsmith.yaml"})
	if err == nil || !strings.Contains(err.Error(), "go mod init") {
		t.Errorf("outside a module: got %v", err)
	}
}

func TestDependencyNeedsItsKubernetesModulesInGoMod(t *testing.T) {
	dir := module(t)
	elsewhere := t.TempDir()
	// The go command finds apimachinery through the dependency's go.mod.
	for name, path := range map[string]string{"dep": "example.com/dep", "machinery": "k8s.io/apimachinery"} {
		must(t, os.Rename(filepath.Join(dir, "vendor", path), filepath.Join(elsewhere, name)))
	}
	must(t, os.RemoveAll(filepath.Join(dir, "vendor")))
	write(t, filepath.Join(elsewhere, "machinery/go.mod"), []byte("module k8s.io/apimachinery\ngo 1.26\n"))
	write(t, filepath.Join(elsewhere, "dep/go.mod"),
		[]byte("module example.com/dep\ngo 1.26\nrequire k8s.io/apimachinery v0.30.0\n"))
	write(t, filepath.Join(dir, "go.mod"), []byte("module example.com/m\ngo 1.26\nrequire example.com/dep v1.0.0\n"+
		fmt.Sprintf("replace example.com/dep => %q\nreplace k8s.io/apimachinery => %q\n",
			filepath.Join(elsewhere, "dep"), filepath.Join(elsewhere, "machinery"))))
	_, err := Import(Options{Patterns: []string{"example.com/dep/apis/..."}, Dir: dir, Spec: specName})
	if err == nil || !strings.Contains(err.Error(), "does not list") ||
		!strings.HasSuffix(err.Error(), "go get example.com/dep/apis/...@v1.0.0") {
		t.Errorf("got %v", err)
	}
}

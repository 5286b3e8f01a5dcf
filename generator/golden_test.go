package generator

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
)

var update = flag.Bool("update", false, "rewrite golden/cases and each case's diagnostics.txt")

const (
	rootModule   = "github.com/kindsmith/kindsmith"
	goldenModule = rootModule + "/golden"
	specsDir     = "../specs"
	errorsDir    = "../specs/errors"
	casesDir     = "../golden/cases"
	specFile     = "kindsmith.yaml"
	staleHint    = "if this is intended, run `make golden`"
)

// TestGolden renders each directory of specs, and compares the result with the directory of that name in golden/cases.
func TestGolden(t *testing.T) {
	names := caseNames(t, specsDir)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, files := renderCase(t, specsDir, name)
			if p.Failed() {
				t.Fatal(diag.Text(p.Report(), false))
			}
			compareDiagnostics(t, p, filepath.Join(specsDir, name))
			compareFiles(t, name, files)
			compareFile(t, filepath.Join(casesDir, name+"_case.go"), registration(t, name, p))
		})
	}
	entries, err := os.ReadDir(casesDir)
	must(t, err)
	for _, entry := range entries {
		name, registers := strings.CutSuffix(entry.Name(), "_case.go")
		if (registers || entry.IsDir()) && !slices.Contains(names, name) {
			t.Errorf("golden/cases/%s has no spec: remove it", entry.Name())
		}
	}
}

// TestErrors renders each directory of specs/errors, which is named for a code that it must report.
func TestErrors(t *testing.T) {
	for _, name := range caseNames(t, errorsDir) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, files := renderCase(t, errorsDir, name)
			compareDiagnostics(t, p, filepath.Join(errorsDir, name))
			code, _, _ := strings.Cut(name, ".")
			if !slices.ContainsFunc(p.Report(), func(d diag.Diagnostic) bool { return string(d.Code) == code }) {
				t.Errorf("nothing has the code %s", code)
			}
			if p.Failed() && len(files) > 0 {
				t.Error("a spec with errors gave files")
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func caseNames(t *testing.T, dir string) []string {
	t.Helper()
	specs, err := fs.Glob(os.DirFS(dir), "*/"+specFile)
	if len(specs) == 0 {
		t.Fatalf("no case in %s: %v", dir, err)
	}
	for i := range specs {
		specs[i] = path.Dir(specs[i])
	}
	return specs
}

// renderCase renders a case in a copy of its place in the golden module, beside the hand-written Go that is there.
func renderCase(t *testing.T, parent, name string) (*compile.Project, []output.File) {
	t.Helper()
	module := t.TempDir()
	for _, file := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join("..", file))
		must(t, err)
		text = bytes.Replace(text, []byte("module "+rootModule), []byte("module "+goldenModule), 1)
		must(t, os.WriteFile(filepath.Join(module, file), text, 0o666))
	}
	dir := filepath.Join(module, "cases", name)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(parent, name))))
	if _, err := os.Stat(filepath.Join(casesDir, name)); err == nil && parent == specsDir {
		must(t, os.CopyFS(dir, os.DirFS(filepath.Join(casesDir, name))))
	}
	p, err := compile.Load(filepath.Join(dir, specFile), compile.Options{})
	must(t, err)
	return p, render.Files(p, render.Options{})
}

func compareDiagnostics(t *testing.T, p *compile.Project, dir string) {
	t.Helper()
	text := strings.ReplaceAll(diag.Text(p.Report(), false), p.Dir+string(filepath.Separator), "")
	compareFile(t, filepath.Join(dir, "diagnostics.txt"),
		strings.ReplaceAll(text, filepath.Dir(filepath.Dir(p.Dir)), "MODULE"))
}

// compareFile expects no file where the text is empty.
func compareFile(t *testing.T, name, text string) {
	t.Helper()
	old, err := os.ReadFile(name)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	switch before := strings.ReplaceAll(string(old), "\r\n", "\n"); {
	case before == text:
	case !*update:
		t.Errorf("%s\n%s", staleHint, udiff.Unified(name, "now", before, text))
	case text == "":
		must(t, os.Remove(name))
	default:
		must(t, os.WriteFile(name, []byte(text), 0o666))
	}
}

func compareFiles(t *testing.T, name string, files []output.File) {
	t.Helper()
	act := output.Compare
	if *update {
		act = output.Write
	}
	var diags diag.List
	target := output.Target{Spec: filepath.Join(casesDir, name, specFile), Directories: []string{"."}, Files: files}
	plan, err := act(target, &diags)
	must(t, err)
	if diags.Errors() > 0 {
		t.Fatal(diag.Text(diags.Sorted(), false))
	}
	for _, change := range plan.Changes {
		if !*update {
			t.Errorf("%s\n%s", staleHint, change.Diff())
		}
	}
	for _, file := range files {
		formatted, _ := format.Source(file.Content)
		if path.Ext(file.Path) == ".go" && !bytes.Equal(formatted, file.Content) {
			t.Errorf("%s is not as gofmt would have it", file.Path)
		}
	}
}

// registration is the file through which the golden module's tests find a case.
func registration(t *testing.T, name string, p *compile.Project) string {
	t.Helper()
	if len(p.CRDs) == 0 {
		return ""
	}
	return fmt.Sprintf(`// Code generated by "make golden". DO NOT EDIT.

package cases

import install %q

func init() {
	register(Case{Name: %q, NewScheme: install.NewScheme, RESTMapper: install.RESTMapper})
}
`, p.API.Output.Install.ImportPath, name)
}

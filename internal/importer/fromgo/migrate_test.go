package fromgo

import (
	"errors"
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
)

const specName = "kindsmith.yaml"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func skipIfShort(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("loads Go packages")
	}
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o600)))
}

func errorsOf(diagnostics []diag.Diagnostic) string {
	isNoError := func(d diag.Diagnostic) bool { return d.Severity != diag.Error }
	return diag.Text(slices.DeleteFunc(slices.Clone(diagnostics), isNoError), false)
}

func mustImport(t *testing.T, dir string, patterns ...string) *Result {
	t.Helper()
	result, err := Import(Options{Patterns: patterns, Dir: dir, Spec: specName})
	must(t, err)
	if text := errorsOf(result.Diagnostics); text != "" {
		t.Fatal(text)
	}
	return result
}

func expectOnlyMarkerWarnings(t *testing.T, result *Result) {
	t.Helper()
	for _, d := range result.Diagnostics {
		if d.Code != codeMarker {
			t.Error(diag.Text([]diag.Diagnostic{d}, false))
		}
	}
}

// follow does what the command tells its user to do, up to `kindsmith generate`.
func follow(t *testing.T, dir string, result *Result) {
	t.Helper()
	for _, name := range slices.Concat(result.Delete, result.InTheWay) {
		must(t, os.Remove(filepath.Join(dir, name)))
	}
	for _, kept := range result.Keep {
		write(t, filepath.Join(dir, kept.Path), kept.Content)
	}
	for _, file := range result.Spec {
		write(t, filepath.Join(dir, file.Path), file.Content)
	}
}

func generate(t *testing.T, dir string, options render.Options) *compile.Project {
	t.Helper()
	p, err := compile.Load(filepath.Join(dir, specName), compile.Options{})
	must(t, err)
	if files := render.Files(p, options); !p.Failed() {
		_, err = output.Write(render.Target(p, files), p.Diags)
		must(t, err)
	}
	if p.Failed() {
		t.Fatal(errorsOf(p.Report()))
	}
	return p
}

// exportedAPI compiles the packages below dir, and returns a line for each exported declaration, field and method.
func exportedAPI(t *testing.T, dir string) []string {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes}, "./...")
	must(t, err)
	var lines []string
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			t.Fatal(pkg.Errors)
		}
		for _, name := range pkg.Types.Scope().Names() {
			if object := pkg.Types.Scope().Lookup(name); object.Exported() {
				lines = append(lines, describeObject(object)...)
			}
		}
	}
	return lines
}

func describeObject(object types.Object) []string {
	if constant, ok := object.(*types.Const); ok {
		return []string{constant.String() + " = " + constant.Val().ExactString()}
	}
	named, ok := object.Type().(*types.Named)
	if !ok || named.Obj() != object {
		return []string{object.String()}
	}
	lines := []string{object.String()}
	if structure, ok := named.Underlying().(*types.Struct); ok {
		lines = []string{fmt.Sprintf("type %s struct", named)}
		for i := range structure.NumFields() {
			lines = append(lines, fmt.Sprintf("%s: %s `%s` embedded=%t",
				named, structure.Field(i), structure.Tag(i), structure.Field(i).Embedded()))
		}
	}
	for method := range named.Methods() {
		lines = append(lines, method.String())
	}
	slices.Sort(lines)
	return lines
}

func missing(want, got []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(line string) bool { return slices.Contains(got, line) })
}

package promises

import (
	"path/filepath"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// FuzzSpec reads any text as a spec: it gets diagnostics, or Go that compiles.
func FuzzSpec(f *testing.F) {
	invalidSpecs := projecttest.Glob(f, root+"/specs/errors/*/kindsmith.yaml")
	for _, path := range append(exampleSpecs(f), invalidSpecs...) {
		f.Add(read(f, path))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text []byte) { generateInMemory(t, dir, text) })
}

// FuzzType puts any type expression and Go type in the places that take one.
func FuzzType(f *testing.F) {
	for _, seed := range [][2]string{
		{"string", "string"}, {"list<map<A>>", "[]map[string]A"}, {"set<int32>", "[]uint8"}, {"v1.B", "*B"},
		{"map<quantity>", "corev1.ResourceList"}, {"conditions", "[]metav1.Condition"},
		{"any", "runtime.RawExtension"}, {"Thing", "Thing"}, {"A", "A"},
	} {
		f.Add(seed[0], seed[1])
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, expr, goType string) {
		withGoType := jsonval.Object{"type": expr, "go": jsonval.Object{"type": goType}}
		for _, schema := range []string{jsonval.Text(expr), jsonval.Text(withGoType)} {
			generateInMemory(t, dir, []byte(`{kindsmith: v1, group: a.example.com, version: v1,
  kinds: {Thing: {spec: {properties: {f: `+schema+`, g: B}}}},
  types: {A: {properties: {a: string}}, B: `+schema+`}}`))
		}
	})
}

func generateInMemory(t *testing.T, dir string, text []byte) {
	t.Helper()
	path := filepath.Join(dir, "kindsmith.yaml")
	p, err := compile.Load(path, compile.Options{Files: input.Memory{path: text}, WithoutModule: true})
	if err != nil {
		t.Fatal(err)
	}
	files := render.Files(p, render.Options{})
	if report := diag.Text(p.Report(), false); p.Failed() && report == "" {
		t.Fatal("it failed without a diagnostic")
	}
	if !p.Failed() {
		projecttest.TypeCheck(t, p.API, files)
	}
}

package fromcrd_test

import (
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/importer/fromcrd"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var update = flag.Bool("update", false, "rewrite the expected specs in testdata")

// attempt is an import and what came of it. Result is nil if it was refused.
type attempt struct {
	*fromcrd.Result
	specPath string
	crds     []manifest.Object
	diags    *diag.List
}

func read(text string) attempt {
	reader := manifest.Reader{Sources: diag.Sources{}, Diags: new(diag.List)}
	return attempt{crds: manifest.CRDs(reader.Parse("crds.yaml", []byte(text)), reader.Diags), diags: reader.Diags}
}

func (a attempt) run(tb testing.TB, options fromcrd.Options) attempt {
	tb.Helper()
	if a.diags.Errors() > 0 || len(a.crds) == 0 {
		return a
	}
	// A directory that is in no module.
	options.SpecPath = filepath.Join(string(filepath.Separator), "nowhere", "kindsmith.yaml")
	result, err := fromcrd.Import(a.crds, options, a.diags)
	if err != nil {
		tb.Fatal(err)
	}
	a.Result, a.specPath = result, options.SpecPath
	return a
}

func (a attempt) report() string { return diag.Text(a.diags.Sorted(), false) }

func (a attempt) text() string {
	var text strings.Builder
	for _, file := range a.Files {
		text.Write(file.Content)
	}
	return text.String()
}

// generate fails the test unless the spec was written and gives Go that compiles, all inside the spec's directory.
func (a attempt) generate(tb testing.TB) *compile.Project {
	tb.Helper()
	if a.Result == nil {
		tb.Fatalf("the import was refused:\n%s", a.report())
	}
	files := input.Memory{}
	for _, file := range a.Files {
		files[file.Path] = file.Content
		if !strings.HasPrefix(filepath.Clean(file.Path), filepath.Dir(a.specPath)+string(filepath.Separator)) {
			tb.Fatalf("%s is outside the spec's directory", file.Path)
		}
	}
	p, err := compile.Load(a.specPath, compile.Options{Files: files, WithoutModule: true})
	if err != nil {
		tb.Fatal(err)
	}
	generated := render.Files(p, render.Options{})
	if p.Failed() {
		tb.Fatalf("the spec does not generate:\n%s\n%s", diag.Text(p.Report(), false), a.text())
	}
	for _, file := range generated {
		if !filepath.IsLocal(file.Path) {
			tb.Fatalf("%s is outside the spec's directory", file.Path)
		}
	}
	// Type-checking loads the Kubernetes libraries.
	if !testing.Short() {
		projecttest.TypeCheck(tb, p.API, generated)
	}
	return p
}

// verify is generate, and also compares the generated CRDs with the input.
func (a attempt) verify(tb testing.TB) attempt {
	tb.Helper()
	generated := map[string]*openapi.CRD{}
	for _, c := range a.generate(tb).CRDs {
		generated[c.Resource.Name()] = c.CRD
	}
	for _, input := range a.crds {
		if generated[input.Name()] == nil {
			tb.Fatalf("%s is not generated:\n%s", input.Name(), a.text())
		}
		if differences := decode(tb, manifest.Authored(input)).Differences(generated[input.Name()]); len(differences) > 0 {
			tb.Fatalf("%s differs: %v\n%s", input.Name(), differences, a.text())
		}
	}
	return a
}

func decode(tb testing.TB, object jsonval.Object) *openapi.CRD {
	tb.Helper()
	crd, err := openapi.DecodeCRD(object)
	if err != nil {
		tb.Fatal(err)
	}
	return crd
}

func mustImport(tb testing.TB, text string) attempt {
	tb.Helper()
	return read(text).run(tb, fromcrd.Options{}).verify(tb)
}

// thing returns a CRD of the kind Thing with a root schema.
func thing(root string) string {
	return `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.a.example.com},
spec: {group: a.example.com, scope: Namespaced, names: {kind: Thing, plural: things},
versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: ` + root + `}}]}}`
}

// withSpec returns a CRD whose spec has some properties.
func withSpec(properties string) string {
	return thing(`{type: object, properties: {spec: {type: object, properties: {` + properties + `}}}}`)
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func goldenInputs(tb testing.TB) []string {
	tb.Helper()
	paths, err := filepath.Glob("testdata/*/crds.yaml")
	if len(paths) == 0 {
		tb.Fatalf("no cases: %v", err)
	}
	return paths
}

func TestGolden(t *testing.T) {
	for _, path := range goldenInputs(t) {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			a := mustImport(t, readFile(t, path))
			if report := a.report(); report != "" {
				t.Errorf("unexpected diagnostics:\n%s", report)
			}
			expected := filepath.Join(filepath.Dir(path), "kindsmith.yaml")
			if *update {
				if err := os.WriteFile(expected, []byte(a.text()), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if diff := cmp.Diff(readFile(t, expected), a.text()); diff != "" {
				t.Errorf("the spec differs; -update accepts it:\n%s", diff)
			}
		})
	}
}

func TestOrderOfInputDoesNotMatter(t *testing.T) {
	var all []string
	for _, path := range goldenInputs(t) {
		all = append(all, readFile(t, path))
	}
	forward, backward := read(strings.Join(all, "\n---\n")), read(strings.Join(all, "\n---\n"))
	slices.Reverse(backward.crds)
	forward, backward = forward.run(t, fromcrd.Options{}).verify(t), backward.run(t, fromcrd.Options{})
	if !reflect.DeepEqual(forward.Result, backward.Result) {
		t.Error(cmp.Diff(forward.text(), backward.text()))
	}
}

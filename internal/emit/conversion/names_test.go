package conversion_test

import (
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

const packageDir = "api/a/conversion/"

// lossySpec needs the annotation.
var lossySpec = twoVersions("a: string, l: {items: {properties: {x: bool}}}",
	"b: string, l: {items: {properties: {x: bool, z: bool}}}", "")

// generate renders a spec beside the user's files, and returns both.
func generate(t *testing.T, spec string, own map[string]string) (*compile.Project, []output.File) {
	t.Helper()
	for name := range own {
		if path.Dir(name) == "templates" {
			spec = strings.Replace(spec, "kindsmith: v1\n", "kindsmith: v1\noutput: {templates: templates}\n", 1)
			break
		}
	}
	p := projecttest.Load(t, spec)
	var files []output.File
	for name, text := range own {
		writeFile(t, filepath.Join(p.Dir, name), []byte(text))
		files = append(files, output.File{Path: name, Content: []byte(text)})
	}
	return p, append(files, render.Files(p, render.Options{})...)
}

func mustCompile(t *testing.T, spec string, own map[string]string) {
	t.Helper()
	p, files := generate(t, spec, own)
	if p.Failed() {
		t.Fatal(diag.Text(p.Report(), false))
	}
	projecttest.TypeCheck(t, p.API, files)
}

func TestTheUserCanDeclareOrdinaryNames(t *testing.T) {
	text := "package conversion\n"
	for name := range strings.FieldsSeq("json av1 av2 metav1 runtime schema testing converter roundtrip join delete") {
		text += "func " + name + "() {}\n"
	}
	for _, file := range []string{"own.go", "own_test.go"} {
		mustCompile(t, lossySpec, map[string]string{packageDir + file: text})
	}
}

func TestAHookCanCallAConversion(t *testing.T) {
	mustCompile(t, twoVersions("a: string", "a: int32", ""), map[string]string{
		packageDir + "hooks.go": `package conversion
func convertThingSpecAV1ToV2(string) (int32, error) { return 0, ConvertThingV1ToV2(nil, nil) }
func convertThingSpecAV2ToV1(int32) (string, error) { return "", nil }`,
		packageDir + "own_test.go":   "package conversion\nfunc init() { sampleValues = append(sampleValues, `1`) }\n",
		packageDir + "other_test.go": "package conversion_test\nfunc AddToScheme() {}\n",
	})
}

func TestClashesAreReported(t *testing.T) {
	for text, want := range map[string]string{
		"func AddToScheme() {}":       "own.go:2 declares AddToScheme, and so does the generated zz_generated.conversion.go",
		"var sampleValues int":        "and so does the generated zz_generated.conversion_test.go",
		"type error int":              "the generated code needs Go's own error",
		`import Annotation "strings"`: "declares Annotation, as an import",
	} {
		p, _ := generate(t, lossySpec, map[string]string{packageDir + "own.go": "package conversion\n" + text})
		got := diag.Text(p.Report(), false)
		if !strings.Contains(got, want) || !strings.Contains(got, "kindsmith.yaml:") || p.Diags.Errors() != 1 {
			t.Errorf("%s: got %s, want one error with %q", text, got, want)
		}
	}
}

func TestOverridesOfRemovedTemplatesSayWhatToDo(t *testing.T) {
	for name, text := range map[string]string{
		"conversion.stash.go.tmpl":          "package {{.Name}}\n{{.Helpers `stash.go`}}",
		"conversion.roundtrip_test.go.tmpl": "",
		"install.handler.go.tmpl":           "package {{.Name}}",
	} {
		p, _ := generate(t, lossySpec, map[string]string{"templates/" + name: text})
		got := diag.Text(p.Report(), false)
		if !strings.Contains(got, "there is no template "+name) || !strings.Contains(got, "delete this file") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

package conversion_test

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/conversion"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/templates"
)

const (
	packageDir = "api/a/conversion/"
	// plainTemplates has the templates of the release in which helpers had no prefix.
	plainTemplates = "../../testutil/compat/testdata/03a206c/templates.txtar"
)

// lossySpec needs the stash, and the helpers for lists and pointers.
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

func readPlainTemplates(t *testing.T) map[string]string {
	t.Helper()
	archive, err := txtar.ParseFile(plainTemplates)
	if err != nil {
		t.Fatal(err)
	}
	all := map[string]string{}
	for _, file := range archive.Files {
		if strings.HasPrefix(file.Name, "conversion.") {
			all["templates/"+file.Name] = string(file.Data)
		}
	}
	if len(all) == 0 {
		t.Fatalf("%s has no conversion templates", plainTemplates)
	}
	return all
}

// ordinaryNames lists the plain name of every helper, and the names of imports.
func ordinaryNames(t *testing.T) []string {
	t.Helper()
	names := strings.Fields("json v1 av1 av2 metav1 runtime bytes errors fmt reflect testing convertThingSpecV1ToV2")
	declaration := regexp.MustCompile(`(?m)^(?:func|type|var|const) ([a-z]\w*)`)
	for _, text := range readPlainTemplates(t) {
		for _, match := range declaration.FindAllStringSubmatch(text, -1) {
			if match[1] != "sampleValues" {
				names = append(names, match[1])
			}
		}
	}
	return names
}

func TestTheUserCanDeclareOrdinaryNames(t *testing.T) {
	text := "package conversion\n"
	for _, name := range ordinaryNames(t) {
		text += "func " + name + "() {}\n"
	}
	for _, file := range []string{"own.go", "own_test.go"} {
		mustCompile(t, lossySpec, map[string]string{packageDir + file: text})
	}
}

func TestTheUserCanCallHelpersByTheirPlainNames(t *testing.T) {
	mustCompile(t, lossySpec, map[string]string{
		packageDir + "own.go":        "package conversion\nvar one = pointerTo(1)\nfunc join() {}\n",
		packageDir + "own_test.go":   "package conversion\nfunc init() { sampleValues = append(sampleValues, `1`) }\n",
		packageDir + "other_test.go": "package conversion_test\nfunc AddToScheme() {}\n",
	})
}

func TestASharedPackageCanHaveAnyName(t *testing.T) {
	for name := range strings.FieldsSeq("retype place items at result data json fingerprint") {
		t.Run(name, func(t *testing.T) {
			fields := "a: " + name + ".Part, l: {items: {properties: {x: " + name + ".Part}}}"
			spec := twoVersions(fields, "l: {items: {properties: {x: "+name+".Part, z: bool}}}", "") +
				"---\ngo: {package: api/" + name + "}\ntypes: {Part: {properties: {size: int32}}}\n"
			mustCompile(t, spec, nil)
			mustCompile(t, spec, readPlainTemplates(t))
		})
	}
}

func TestOneTemplateWithPlainNamesFitsTheOthers(t *testing.T) {
	for name, text := range readPlainTemplates(t) {
		t.Run(path.Base(name), func(t *testing.T) { mustCompile(t, lossySpec, map[string]string{name: text}) })
	}
}

func TestClashesAreReported(t *testing.T) {
	for text, want := range map[string]string{
		"func AddToScheme() {}":          "own.go:2 declares AddToScheme, and so does the generated zz_generated.register.go",
		"var sampleValues int":           "and so does the generated zz_generated.roundtrip_test.go",
		"type zzFiller int":              "declares zzFiller",
		"func delete() {}":               "the generated code needs Go's own delete",
		`import Annotation "strings"`:    "declares Annotation, as an import",
		"func join() {}":                 "update your conversion templates",
		"func ConvertThingV1ToV2() bool": "zz_generated.objects.go",
	} {
		const stash = "templates/conversion.stash.go.tmpl"
		own := map[string]string{packageDir + "own.go": "package conversion\n" + text, stash: readPlainTemplates(t)[stash]}
		p, _ := generate(t, lossySpec, own)
		got := diag.Text(p.Report(), false)
		if !strings.Contains(got, want) || !strings.Contains(got, "kindsmith.yaml:") || p.Diags.Errors() != 1 {
			t.Errorf("%s: got %s, want one error with %q", text, got, want)
		}
	}
}

func TestInlinedHelpersGiveTheSameFiles(t *testing.T) {
	names, _ := fs.Glob(templates.FS, "conversion.*")
	own := map[string]string{}
	for _, name := range names {
		text, _ := templates.FS.ReadFile(name)
		inlined, err := conversion.InlineHelpers(text)
		if err != nil || bytes.Contains(inlined, []byte(".Helpers")) {
			t.Fatalf("%s is not inlined: %v", name, err)
		}
		own["templates/"+name] = string(inlined)
	}
	_, want := generate(t, lossySpec, nil)
	_, got := generate(t, lossySpec, own)
	got = got[len(own):]
	if len(got) != len(want) {
		t.Fatalf("got %d files, want %d", len(got), len(want))
	}
	for i := range want {
		if !bytes.Equal(got[i].Content, want[i].Content) {
			t.Errorf("%s differs:\n%s", want[i].Path, got[i].Content)
		}
	}
}

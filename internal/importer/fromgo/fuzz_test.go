package fromgo

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

const (
	fuzzedDir  = "api/v1"
	fuzzedHead = `// +groupName=toys.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Ball struct {
	metav1.TypeMeta   ~json:",inline"~
	metav1.ObjectMeta ~json:"metadata,omitempty"~

	Spec Spec ~json:"spec"~
}

`
)

// FuzzImportGo takes the declarations below a kind, with ~ for a backquote, and checks their import with tryImport.
// Each seed must also be imported, unless its name starts with "refused".
func FuzzImportGo(f *testing.F) {
	skipIfShort(f)
	wantImported := map[string]bool{}
	for _, seed := range readArchive(f, "testdata/fuzz-seeds.txt").Files {
		f.Add(string(seed.Data))
		wantImported[string(seed.Data)] = !strings.HasPrefix(seed.Name, "refused")
	}
	f.Fuzz(func(t *testing.T, declarations string) {
		text := strings.ReplaceAll(fuzzedHead+declarations, "~", "`")
		// Loading starts the go command, which is too slow to spend on text that is not Go, or on more packages.
		if syntax, err := parser.ParseFile(token.NewFileSet(), "", text, 0); err != nil || len(syntax.Imports) > 1 {
			t.Skip()
		}
		problems := tryImport(t, output.File{Path: fuzzedDir + "/ball.go", Content: []byte(text)})
		if want, isSeed := wantImported[declarations]; isSeed && want != (problems == "") {
			t.Errorf("imported: got %t, want %t\n%s", problems == "", want, problems)
		}
	})
}

// tryImport imports a file, and returns the errors. If the file compiles, every diagnostic must point into it.
// Without errors, the CRD must equal controller-gen's or come with a warning, and the generated code must compile
// together with what is kept.
func tryImport(t *testing.T, source output.File) (problems string) {
	t.Helper()
	location := model.Location{Dir: fuzzedDir, ImportPath: "example.com/m/" + fuzzedDir}
	old := &model.API{Packages: []*model.Package{{Location: location}}}
	dir := module(t, txtar.File{Name: source.Path, Data: source.Content})
	result, err := Import(Options{Patterns: []string{"./" + fuzzedDir}, Dir: dir, Spec: specName})
	if projecttest.CompileError(old, []output.File{source}) != nil {
		if err != nil {
			return err.Error()
		}
		return errorsOf(result.Diagnostics)
	}
	must(t, err)
	warnsOfCRD := false
	for _, d := range result.Diagnostics {
		if filepath.ToSlash(d.Pos.File) != source.Path || d.Pos.Line == 0 {
			t.Errorf("%q is at %s, which is not in the source", d.Message, d.Pos)
		}
		warnsOfCRD = warnsOfCRD || d.Code == codeCRD
	}
	if problems = errorsOf(result.Diagnostics); problems != "" {
		return problems
	}
	if result.Resources == 0 || result.Equal != result.Resources && !warnsOfCRD {
		t.Errorf("%d of %d CRDs equal controller-gen's, and no warning says so", result.Equal, result.Resources)
	}
	follow(t, dir, result)
	projecttest.TypeCheck(t, generate(t, dir, render.Options{}).API, goFiles(t, dir))
	return ""
}

func goFiles(t *testing.T, dir string) (files []output.File) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(dir, fuzzedDir))
	must(t, err)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, fuzzedDir, entry.Name()))
		must(t, err)
		files = append(files, output.File{Path: fuzzedDir + "/" + entry.Name(), Content: content})
	}
	return files
}

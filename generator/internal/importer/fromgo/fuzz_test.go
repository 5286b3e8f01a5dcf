package fromgo

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kindsmith/kindsmith/generator/internal/emit/render"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/output"
	"github.com/kindsmith/kindsmith/generator/internal/testutil/projecttest"
)

const (
	fuzzedFolder = "api/v1"
	fuzzedHead   = `// +groupName=toys.example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

type Ball struct {
	metav1.TypeMeta   ~json:",inline"~
	metav1.ObjectMeta ~json:"metadata,omitempty"~

	Spec Spec ~json:"spec"~
}

`
)

// FuzzImportGo takes the declarations below a kind, with ~ for a backquote. They get diagnostics, or a spec
// that generates. If they compiled, so does what is generated together with what is kept.
func FuzzImportGo(f *testing.F) {
	for _, seed := range readArchive(f, "testdata/fuzz-seeds.txt").Files {
		f.Add(string(seed.Data))
	}
	f.Fuzz(func(t *testing.T, declarations string) {
		source := output.File{Path: fuzzedFolder + "/ball.go", Content: []byte(strings.ReplaceAll(fuzzedHead+declarations, "~", "`"))}
		// Loading starts the go command, which is too slow to spend on text that is not Go, or on more packages.
		if syntax, err := parser.ParseFile(token.NewFileSet(), "", source.Content, 0); err != nil || len(syntax.Imports) > 1 {
			t.Skip()
		}
		dir := module(t, txtar.File{Name: source.Path, Data: source.Content})
		result, err := Import(Options{Patterns: []string{"./" + fuzzedFolder}, Dir: dir, Spec: specName})
		if err != nil || errorsOf(result.Diagnostics) != "" {
			return
		}
		old := &model.API{Packages: []*model.Package{{Location: model.Location{Dir: fuzzedFolder, ImportPath: "example.com/m/" + fuzzedFolder}}}}
		if projecttest.CompileError(old, []output.File{source}) != nil {
			return
		}
		follow(t, dir, result)
		projecttest.TypeCheck(t, generate(t, dir, render.Options{}).API, goFiles(t, dir))
	})
}

func goFiles(t *testing.T, dir string) (files []output.File) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Join(dir, fuzzedFolder))
	must(t, err)
	for _, entry := range entries {
		content, err := os.ReadFile(filepath.Join(dir, fuzzedFolder, entry.Name()))
		must(t, err)
		files = append(files, output.File{Path: fuzzedFolder + "/" + entry.Name(), Content: content})
	}
	return files
}

package projecttest

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/output"
)

// libraries imports compiled packages, and keeps them, so that only the first check is slow.
var libraries = struct {
	sync.Mutex
	types.Importer
}{Importer: importer.ForCompiler(token.NewFileSet(), "gc", func(importPath string) (io.ReadCloser, error) {
	file, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", importPath).Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(file)))
})}

// TypeCheck fails the test unless the Go among an API's files compiles. It is fast enough for a fuzzer.
func TypeCheck(tb testing.TB, api *model.API, files []output.File) {
	tb.Helper()
	if err := CompileError(api, files); err != nil {
		tb.Fatalf("the generated code does not compile: %v", err)
	}
}

// CompileError returns the first error in the Go among an API's files, or nil.
func CompileError(api *model.API, files []output.File) error {
	libraries.Lock()
	defer libraries.Unlock()
	c := &checker{fset: token.NewFileSet(), syntax: map[string][]*ast.File{}, checked: map[string]*types.Package{}}
	importPaths := map[string]string{api.Output.Install.Dir: api.Output.Install.ImportPath}
	for _, pkg := range api.Packages {
		importPaths[pkg.Dir] = pkg.ImportPath
	}
	for _, group := range api.Groups {
		importPaths[group.Conversion.Dir] = group.Conversion.ImportPath
	}
	for _, file := range files {
		if path.Ext(file.Path) != ".go" {
			continue
		}
		syntax, err := parser.ParseFile(c.fset, file.Path, file.Content, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		importPath := importPaths[path.Dir(file.Path)]
		if strings.HasSuffix(syntax.Name.Name, "_test") && strings.HasSuffix(file.Path, "_test.go") {
			importPath += " test"
		}
		c.syntax[importPath] = append(c.syntax[importPath], syntax)
	}
	for importPath := range c.syntax {
		if _, err := c.Import(importPath); err != nil {
			return err
		}
	}
	return nil
}

type checker struct {
	fset    *token.FileSet
	syntax  map[string][]*ast.File
	checked map[string]*types.Package
}

func (c *checker) Import(importPath string) (*types.Package, error) {
	pkg, started := c.checked[importPath]
	switch {
	case c.syntax[importPath] == nil:
		return libraries.Import(importPath)
	case started && pkg == nil:
		return nil, fmt.Errorf("%s imports itself", importPath)
	case started:
		return pkg, nil
	}
	c.checked[importPath] = nil
	pkg, err := (&types.Config{Importer: c, GoVersion: "go1.24"}).Check(importPath, c.fset, c.syntax[importPath], nil)
	c.checked[importPath] = pkg
	return pkg, err
}

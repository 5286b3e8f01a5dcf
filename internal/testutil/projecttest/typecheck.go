package projecttest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// libraries is shared by all tests, so that only the first check is slow.
var libraries = NewLibraries("")

// TypeCheck fails the test unless the Go among an API's files compiles. It is fast enough for a fuzzer.
func TypeCheck(tb testing.TB, api *model.API, files []output.File) {
	tb.Helper()
	if err := CompileError(api, files); err != nil {
		tb.Fatalf("the generated code does not compile: %v", err)
	}
}

// CompileError returns the first error in the Go among an API's files, or nil.
func CompileError(api *model.API, files []output.File) error {
	importPaths := map[string]string{api.Output.Install.Dir: api.Output.Install.ImportPath}
	if client := api.Output.Client; client != nil {
		importPaths[client.Dir] = client.ImportPath
	}
	for _, pkg := range []model.Location{api.Output.Validation, api.Output.Fake} {
		importPaths[pkg.Dir] = pkg.ImportPath
	}
	for _, pkg := range api.Packages {
		importPaths[pkg.Dir] = pkg.ImportPath
	}
	for _, pkg := range api.FixedPackages() {
		importPaths[pkg.Dir] = pkg.ImportPath
	}
	for _, group := range api.Groups {
		importPaths[group.Conversion.Dir] = group.Conversion.ImportPath
	}
	sources := map[string][]byte{}
	for _, file := range files {
		// A directory that the model does not name lies below one that it does.
		dir, below := path.Dir(file.Path), path.Base(file.Path)
		for importPaths[dir] == "" && dir != path.Dir(dir) {
			dir, below = path.Dir(dir), path.Join(path.Base(dir), below)
		}
		sources[path.Join(importPaths[dir], below)] = file.Content
	}
	_, err := CheckPackages(sources)
	return err
}

// CheckPackages type-checks the Go among files that are named IMPORTPATH/FILE, and returns the packages by import path.
func CheckPackages(files map[string][]byte) (map[string]*types.Package, error) {
	c := &checker{fset: token.NewFileSet(), syntax: map[string][]*ast.File{}, checked: map[string]*types.Package{}}
	for name, content := range files {
		if path.Ext(name) != ".go" {
			continue
		}
		syntax, err := parser.ParseFile(c.fset, name, content, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		importPath := path.Dir(name)
		if strings.HasSuffix(syntax.Name.Name, "_test") && strings.HasSuffix(name, "_test.go") {
			importPath += " test"
		}
		c.syntax[importPath] = append(c.syntax[importPath], syntax)
	}
	if err := libraries.Build(c.importedLibraries()...); err != nil {
		return nil, err
	}
	for importPath := range c.syntax {
		if _, err := c.Import(importPath); err != nil {
			return nil, err
		}
	}
	return c.checked, nil
}

type checker struct {
	fset    *token.FileSet
	syntax  map[string][]*ast.File
	checked map[string]*types.Package
}

func (c *checker) importedLibraries() []string {
	var importPaths []string
	for _, files := range c.syntax {
		for _, file := range files {
			for _, spec := range file.Imports {
				if importPath := strings.Trim(spec.Path.Value, `"`); c.syntax[importPath] == nil {
					importPaths = append(importPaths, importPath)
				}
			}
		}
	}
	return importPaths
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

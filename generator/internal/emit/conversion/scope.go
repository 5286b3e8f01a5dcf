package conversion

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// scope has the names in some files of one Go package.
type scope struct {
	files *token.FileSet
	// declared has the package-level names, and imported the names of imports.
	declared, imported map[string]token.Pos
	// used has the names that a file takes from another file, or from Go itself.
	used map[string]bool
}

func newScope() *scope {
	return &scope{
		files: token.NewFileSet(), declared: map[string]token.Pos{}, imported: map[string]token.Pos{},
		used: map[string]bool{},
	}
}

func (s *scope) declares(name string) bool { return s.declared[name].IsValid() }

// add records the names of a file that was parsed with object resolution.
//
//nolint:staticcheck // The parser's own resolution is enough for package-level names, and needs no type checking.
func (s *scope) add(file *ast.File) {
	for name, object := range file.Scope.Objects {
		s.declared[name] = object.Pos()
	}
	isImport := map[string]bool{}
	for _, spec := range file.Imports {
		name := importName(spec)
		s.imported[name], isImport[name] = spec.Pos(), true
	}
	for _, name := range file.Unresolved {
		if !isImport[name.Name] {
			s.used[name.Name] = true
		}
	}
}

func importPath(spec *ast.ImportSpec) string { return strings.Trim(spec.Path.Value, "\"`") }

func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(importPath(spec))
}

// userCode is what the user's own files have in a conversion package.
type userCode struct {
	*scope
	// functions are those outside tests, which can be hooks.
	functions map[string]*ast.FuncType
	// err is set if a file that could hold a hook cannot be read or parsed.
	err error
}

func readUserCode(specDir string, pkg model.Location) *userCode {
	user := &userCode{scope: newScope(), functions: map[string]*ast.FuncType{}}
	dir := filepath.Join(specDir, filepath.FromSlash(pkg.Dir))
	entries, err := os.ReadDir(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		user.err = err
	}
	for _, entry := range entries {
		name := entry.Name()
		isIgnored := name[0] == '.' || name[0] == '_'
		if !entry.IsDir() && filepath.Ext(name) == ".go" && !isIgnored && !strings.HasPrefix(name, filePrefix) {
			user.readFile(filepath.Join(dir, name), pkg.Name)
		}
	}
	return user
}

func (u *userCode) readFile(name, packageName string) {
	isTest := strings.HasSuffix(name, "_test.go")
	file, err := parser.ParseFile(u.files, name, nil, 0)
	if err != nil {
		if u.err == nil && !isTest {
			u.err = err
		}
		return
	}
	// An external test, or a program that a build constraint keeps out, has its own names.
	if file.Name.Name != packageName {
		return
	}
	u.add(file)
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && !isTest {
			u.functions[function.Name.Name] = function.Type
		}
	}
}

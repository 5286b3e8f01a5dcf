package usercode

import (
	"go/ast"
	"go/token"
	"path"
	"strings"
)

// Scope has the names in some files of one Go package.
type Scope struct {
	Files *token.FileSet
	// Declared has the package-level names, and Imported the names of imports.
	Declared, Imported map[string]token.Pos
	// Used has the names that a file takes from another file, or from Go itself.
	Used map[string]bool
}

// NewScope returns a scope without files.
func NewScope() *Scope {
	return &Scope{
		Files: token.NewFileSet(), Declared: map[string]token.Pos{}, Imported: map[string]token.Pos{},
		Used: map[string]bool{},
	}
}

// Declares reports whether a name is declared at package level.
func (s *Scope) Declares(name string) bool { return s.Declared[name].IsValid() }

// Add records the names of a file that was parsed with object resolution.
// That is enough for package-level names, and needs no type checking.
func (s *Scope) Add(file *ast.File) {
	for name, object := range file.Scope.Objects {
		s.Declared[name] = object.Pos()
	}
	isImport := map[string]bool{}
	for _, spec := range file.Imports {
		name := importName(spec)
		s.Imported[name], isImport[name] = spec.Pos(), true
	}
	for _, name := range file.Unresolved {
		if !isImport[name.Name] {
			s.Used[name.Name] = true
		}
	}
}

// importName is the name under which a file knows an import, if the package is named after its directory.
func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(strings.Trim(spec.Path.Value, "\"`"))
}

// Package gofile holds what every emitter of Go shares: imports, the printing of types and values,
// the deep-copy plan, the templates and formatting.
package gofile

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/kubebuilder"
)

// templateLocals are the variables of the built-in templates, which no import may be named after.
var templateLocals = strings.Fields(`in out i key value scheme err t tt test tests data fields plain mapper gv gvk kind
	kinds ok got want object list builder named names unknown text`)

// File is one Go file in the making. Printing a name through it records the import. It is not safe for concurrent use.
type File struct {
	// Package is the package that the file belongs to.
	Package model.Location

	aliases map[string]string // by import path
	// imported and locals hold the names in use, which must stay apart.
	imported, locals map[string]bool
	plain            map[*model.Type]bool
	helpers          map[string]bool
}

// NewFile starts a file of a package. No import gets one of the reserved names.
func NewFile(pkg model.Location, reserved ...string) *File {
	f := &File{
		Package: pkg, aliases: map[string]string{}, imported: map[string]bool{}, locals: map[string]bool{},
		plain: map[*model.Type]bool{}, helpers: map[string]bool{},
	}
	for _, name := range slices.Concat(templateLocals, reserved) {
		f.locals[name] = true
	}
	return f
}

// Import returns the name under which the file knows the package at a path.
func (f *File) Import(importPath string) string {
	return f.ImportPackage(model.Location{ImportPath: importPath})
}

// ImportPackage is Import for a package that has a preferred alias.
func (f *File) ImportPackage(pkg model.Location) string {
	alias, known := f.aliases[pkg.ImportPath]
	if !known {
		alias = f.freeAlias(pkg)
		f.aliases[pkg.ImportPath], f.imported[alias] = alias, true
	}
	return alias
}

// freeAlias puts the directories of the import path before the usual alias until it is free.
func (f *File) freeAlias(pkg model.Location) string {
	alias := cmp.Or(pkg.Alias, kubebuilder.AliasOf(pkg.ImportPath))
	// An exported alias could be the name of one of the package's types.
	if !token.IsIdentifier(alias) || token.IsExported(alias) || isGoWord(alias) {
		alias = naming.Package(alias)
	}
	directories := strings.Split(path.Dir(pkg.ImportPath), "/")
	for f.imported[alias] || f.locals[alias] || isGoWord(alias) {
		if last := len(directories) - 1; last < 0 || directories[last] == "." {
			alias += "pkg"
		} else {
			if directory := naming.GroupPackage(directories[last]); !strings.HasPrefix(alias, directory) {
				alias = directory + alias
			}
			directories = directories[:last]
		}
	}
	return alias
}

// isGoWord reports whether Go itself has a use for a name.
func isGoWord(name string) bool {
	return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || name == "init" || name == "_"
}

// Name prints a name that a package declares.
func (f *File) Name(pkg model.Location, name string) string {
	if pkg.ImportPath == f.Package.ImportPath {
		return name
	}
	return f.ImportPackage(pkg) + "." + name
}

// Named prints a named type.
func (f *File) Named(t *model.Type) string { return f.Name(t.Package.Location, t.Name) }

// Type prints the Go type of a field or element, with its pointer.
func (f *File) Type(s *model.Schema) string {
	if s.Pointer {
		return "*" + f.ValueType(s)
	}
	return f.ValueType(s)
}

// ValueType is Type without the pointer.
func (f *File) ValueType(s *model.Schema) string {
	switch s = s.Go(); s.Shape {
	case model.Ref:
		return f.Named(s.Type)
	case model.List:
		return "[]" + f.Type(s.Elem)
	case model.Map:
		return "map[" + f.KeyType(s) + "]" + f.Type(s.Elem)
	case model.Struct:
		// A struct with fields is always used through its type.
		return "struct{}"
	default:
		return s.Basic
	}
}

// KeyType prints the type of a map's keys.
func (f *File) KeyType(s *model.Schema) string {
	if s.Key == nil {
		return "string"
	}
	return f.ValueType(s.Key)
}

// importBlock declares the imports that are in use: the standard library, others, then the generated packages' module.
func (f *File) importBlock(used map[string]bool) string {
	var groups [3]string
	for _, importPath := range slices.Sorted(maps.Keys(f.aliases)) {
		alias := f.aliases[importPath]
		if !used[alias] {
			continue
		}
		group := f.importGroup(importPath)
		// Only of a library is it known that the package is named after its directory.
		if alias == path.Base(importPath) && (group == 0 || strings.HasPrefix(importPath, "k8s.io/apimachinery/")) {
			alias = ""
		}
		groups[group] += fmt.Sprintf("\t%s %s\n", alias, strconv.Quote(importPath))
	}
	filled := slices.DeleteFunc(groups[:], func(group string) bool { return group == "" })
	if len(filled) == 0 {
		return ""
	}
	return "\n\nimport (\n" + strings.Join(filled, "\n") + ")\n"
}

func (f *File) importGroup(importPath string) int {
	host, _, _ := strings.Cut(importPath, "/")
	ownHost, _, _ := strings.Cut(f.Package.ImportPath, "/")
	switch {
	case host == ownHost && host != "k8s.io":
		return 2
	case strings.Contains(host, "."):
		return 1
	}
	return 0
}

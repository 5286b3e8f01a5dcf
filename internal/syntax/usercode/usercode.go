// Package usercode reads the Go files that a user has added to a generated package.
package usercode

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// Package is what the user's own files have in a generated package. Go gives both kinds of file one scope.
type Package struct {
	*Scope
	// Functions are those outside tests.
	Functions map[string]*ast.FuncType
	// Err is set if a file that is no test cannot be read or parsed.
	Err      error
	Location model.Location
}

// Read parses the Go files of a package that the go command would build. It leaves out those that kindsmith wrote,
// and those whose name isGenerated reports.
func Read(specDir string, pkg model.Location, isGenerated func(name string) bool) *Package {
	user := &Package{Scope: NewScope(), Functions: map[string]*ast.FuncType{}, Location: pkg}
	dir := filepath.Join(specDir, filepath.FromSlash(pkg.Dir))
	entries, err := os.ReadDir(dir)
	if !errors.Is(err, fs.ErrNotExist) {
		user.Err = err
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || filepath.Ext(name) != ".go" || isGenerated(name) {
			continue
		}
		// A file that cannot be read is reported by readFile.
		if isBuilt, err := build.Default.MatchFile(dir, name); isBuilt || err != nil {
			user.readFile(filepath.Join(dir, name))
		}
	}
	return user
}

func (u *Package) readFile(name string) {
	isTest := strings.HasSuffix(name, "_test.go")
	file, err := parser.ParseFile(u.Files, name, nil, parser.ParseComments)
	if err != nil {
		if u.Err == nil && !isTest {
			u.Err = err
		}
		return
	}
	// An external test has its own names, and a stale generated file is about to be removed.
	isStale := len(file.Comments) > 0 && strings.HasPrefix(file.Comments[0].Text(), output.NoticeStart)
	if file.Name.Name != u.Location.Name || isStale {
		return
	}
	u.Add(file)
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok && function.Recv == nil && !isTest {
			u.Functions[function.Name.Name] = function.Type
		}
	}
}

// IsEmpty reports whether the user's files have no names.
func (u *Package) IsEmpty() bool { return len(u.Declared)+len(u.Imported) == 0 }

// Clashes describes the names that would keep the user's files and the generated ones from compiling together.
func (u *Package) Clashes(generated *Scope) []string {
	var clashes []string
	add := func(name string, pos token.Pos, problem string) {
		at := u.Files.Position(pos)
		file := path.Join(u.Location.Dir, filepath.Base(at.Filename))
		clashes = append(clashes, fmt.Sprintf("%s:%d declares %s, %s", file, at.Line, name, problem))
	}
	fileOf := func(pos token.Pos) string { return path.Base(generated.Files.Position(pos).Filename) }
	for _, name := range slices.Sorted(maps.Keys(u.Declared)) {
		switch pos := u.Declared[name]; {
		case generated.Declares(name):
			add(name, pos, "and so does the generated "+fileOf(generated.Declared[name]))
		case generated.Imported[name].IsValid():
			add(name, pos, "which is the name of an import in the generated "+fileOf(generated.Imported[name]))
		case generated.Used[name] && types.Universe.Lookup(name) != nil:
			add(name, pos, "and the generated code needs Go's own "+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.Imported)) {
		if generated.Declares(name) {
			add(name, u.Imported[name], "as an import, and so does the generated "+fileOf(generated.Declared[name]))
		}
	}
	return clashes
}

// HasGeneratedName reports whether a file's name is one of those that kindsmith keeps for itself.
func HasGeneratedName(name string) bool { return strings.HasPrefix(name, "zz_generated.") }

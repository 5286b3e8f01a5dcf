package gofile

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

// UserCode is what the user's own files have in a generated package. Go gives both kinds of file one scope.
type UserCode struct {
	*Scope
	// Functions are those outside tests.
	Functions map[string]*ast.FuncType
	// Err is set if a file that is no test cannot be read or parsed.
	Err error

	pkg model.Location
}

// ReadUserCode parses the Go files of a package, but for those whose name isGenerated reports.
func ReadUserCode(specDir string, pkg model.Location, isGenerated func(name string) bool) *UserCode {
	user := &UserCode{Scope: NewScope(), Functions: map[string]*ast.FuncType{}, pkg: pkg}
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

func (u *UserCode) readFile(name string) {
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
	if file.Name.Name != u.pkg.Name || isStale {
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
func (u *UserCode) IsEmpty() bool { return len(u.Declared)+len(u.Imported)+len(u.Used) == 0 }

// Clash is a name that the user's files and the generated ones both need.
type Clash struct{ Name, Message string }

// Clashes lists the names that would keep the user's files and the generated ones from compiling together.
func (u *UserCode) Clashes(generated *Scope) []Clash {
	var clashes []Clash
	add := func(name string, pos token.Pos, problem string) {
		at := u.Files.Position(pos)
		file := path.Join(u.pkg.Dir, filepath.Base(at.Filename))
		clashes = append(clashes, Clash{name, fmt.Sprintf("%s:%d declares %s, %s", file, at.Line, name, problem)})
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

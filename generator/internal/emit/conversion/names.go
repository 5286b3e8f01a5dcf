package conversion

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/output"
	"github.com/kindsmith/kindsmith/templates"
)

// A conversion package holds generated files and the user's, and Go gives them one scope. Generated helpers start
// with zz, imports and the functions for structs avoid the user's names, and any other clash is an error.

var helperName = regexp.MustCompile(`\bzz[A-Z]\w*`)

// plainNames maps the name of each helper, such as zzJoin, to the one without the prefix.
var plainNames = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for pattern, files := range map[string]fs.FS{"helpers/*": helperFiles, "conversion.*": templates.FS} {
		paths, _ := fs.Glob(files, pattern) // The pattern is well formed.
		for _, name := range paths {
			text, _ := fs.ReadFile(files, name) // The file is embedded.
			for _, helper := range helperName.FindAllString(string(text), -1) {
				names[helper] = strings.ToLower(helper[2:3]) + helper[3:]
			}
		}
	}
	return names
})

// reserveNames keeps a file's imports from taking a name that the package or the templates use.
func (g *groupPlan) reserveNames(file *gofile.File, user *userCode) {
	names := slices.AppendSeq([]string{"at", "in", "out", "data", "result", "sampleValues"}, maps.Keys(user.declared))
	for helper, plain := range plainNames() {
		names = append(names, helper, plain)
	}
	for _, functions := range g.names {
		names = append(names, functions[:]...)
	}
	for _, name := range names {
		file.Code().Local(name)
	}
}

// generatedCode is the rendered files of one conversion package.
type generatedCode struct {
	*scope
	output []output.File
	syntax []*ast.File
}

func parseGenerated(files []output.File) (*generatedCode, error) {
	code := &generatedCode{scope: newScope(), output: files}
	for _, file := range files {
		syntax, err := parser.ParseFile(code.files, file.Path, file.Content, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		code.add(syntax)
		code.syntax = append(code.syntax, syntax)
	}
	return code, nil
}

// fitNames makes the rendered files fit the user's files and templates, and reports the names that still clash.
func (g *groupPlan) fitNames(files []output.File, user *userCode, diags *diag.List) error {
	code, err := parseGenerated(files)
	if err != nil {
		return err
	}
	renamed := map[string]string{}
	for helper, plain := range plainNames() {
		if code.needsPlainName(helper, plain, user) {
			renamed[helper] = plain
		}
	}
	if err := code.rename(renamed); err != nil {
		return err
	}
	g.reportClashes(code, user, diags)
	return nil
}

// needsPlainName reports whether the user's templates or files know a helper by its name without the prefix,
// as those do that were written before helpers had one.
func (c *generatedCode) needsPlainName(helper, plain string, user *userCode) bool {
	if !c.declares(helper) && !user.declares(helper) {
		return c.declares(plain) || user.declares(plain)
	}
	return !c.declares(plain) && (c.used[plain] || user.used[plain] && !user.declares(plain))
}

// rename changes package-level names, in the scope and in the files' content.
func (c *generatedCode) rename(names map[string]string) error {
	if len(names) == 0 {
		return nil
	}
	replace := func(name string) string { return cmp.Or(names[name], name) }
	for from, to := range names {
		if c.declares(from) {
			c.declared[to] = c.declared[from]
			delete(c.declared, from)
		}
	}
	for i, file := range c.syntax {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.Ident:
				node.Name = replace(node.Name)
			case *ast.Comment:
				node.Text = helperName.ReplaceAllStringFunc(node.Text, replace)
			}
		}
		var text bytes.Buffer
		if err := format.Node(&text, c.files, file); err != nil {
			return err
		}
		c.output[i].Content = text.Bytes()
	}
	return nil
}

func (g *groupPlan) reportClashes(code *generatedCode, user *userCode, diags *diag.List) {
	report := func(name string, pos token.Pos, problem string) {
		at := user.files.Position(pos)
		hint := "rename yours"
		if plainNames()["zz"+strings.ToUpper(name[:1])+name[1:]] == name {
			hint += ", or update your conversion templates: the helpers in the built-in ones start with zz"
		}
		diags.Errorf(g.pos(), diag.NameClash, "%s:%d declares %s, %s",
			path.Join(g.group.Conversion.Dir, filepath.Base(at.Filename)), at.Line, name, problem).WithHint("%s", hint)
	}
	generatedIn := func(pos token.Pos) string { return path.Base(code.files.Position(pos).Filename) }
	for _, name := range slices.Sorted(maps.Keys(user.declared)) {
		switch pos := user.declared[name]; {
		case code.declares(name):
			report(name, pos, "and so does the generated "+generatedIn(code.declared[name]))
		case code.imported[name].IsValid():
			report(name, pos, "which is the name of an import in the generated "+generatedIn(code.imported[name]))
		case code.used[name] && types.Universe.Lookup(name) != nil:
			report(name, pos, "and the generated code needs Go's own "+name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(user.imported)) {
		if code.declares(name) {
			report(name, user.imported[name], "as an import, and so does the generated "+generatedIn(code.declared[name]))
		}
	}
}

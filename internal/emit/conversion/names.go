package conversion

import (
	"bytes"
	"cmp"
	"go/ast"
	"go/format"
	"go/parser"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/output"
)

// A conversion package holds generated files and the user's, and Go gives them one scope. Generated helpers start
// with zz, imports and the functions for structs avoid the user's names, and any other clash is an error.

var helperName = regexp.MustCompile(`\bzz[A-Z]\w*`)

// plainNames maps the name of each helper that users may know without the prefix, such as zzJoin, to that name.
var plainNames = sync.OnceValue(func() map[string]string {
	helpers := []string{"zzRegister", "zzSchemeConverter"}
	for _, name := range []string{"stash", "lists", "values", "objects", "roundtrip"} {
		text, _ := helperFiles.ReadFile("helpers/" + name + ".go") // The file is embedded.
		helpers = append(helpers, helperName.FindAllString(string(text), -1)...)
	}
	names := map[string]string{}
	for _, helper := range helpers {
		names[helper] = strings.ToLower(helper[2:3]) + helper[3:]
	}
	return names
})

// reserveNames keeps a file's imports from taking a name that the package or the templates use.
func (g *groupPlan) reserveNames(file *gofile.File, user *gofile.UserCode) {
	names := slices.AppendSeq([]string{"at", "in", "out", "data", "result", "sampleValues"}, maps.Keys(user.Declared))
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
	*gofile.Scope
	output []output.File
	syntax []*ast.File
}

func parseGenerated(files []output.File) (*generatedCode, error) {
	code := &generatedCode{Scope: gofile.NewScope(), output: files}
	for _, file := range files {
		syntax, err := parser.ParseFile(code.Files, file.Path, file.Content, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		code.Add(syntax)
		code.syntax = append(code.syntax, syntax)
	}
	return code, nil
}

// fitNames makes the rendered files fit the user's files and templates, and reports the names that still clash.
func (g *groupPlan) fitNames(files []output.File, user *gofile.UserCode, diags *diag.List) error {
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
func (c *generatedCode) needsPlainName(helper, plain string, user *gofile.UserCode) bool {
	if !c.Declares(helper) && !user.Declares(helper) {
		return c.Declares(plain) || user.Declares(plain)
	}
	return !c.Declares(plain) && (c.Used[plain] || user.Used[plain] && !user.Declares(plain))
}

// rename changes package-level names, in the scope and in the files' content.
func (c *generatedCode) rename(names map[string]string) error {
	if len(names) == 0 {
		return nil
	}
	replace := func(name string) string { return cmp.Or(names[name], name) }
	for from, to := range names {
		if c.Declares(from) {
			c.Declared[to] = c.Declared[from]
			delete(c.Declared, from)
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
		if err := format.Node(&text, c.Files, file); err != nil {
			return err
		}
		c.output[i].Content = text.Bytes()
	}
	return nil
}

func (g *groupPlan) reportClashes(code *generatedCode, user *gofile.UserCode, diags *diag.List) {
	for _, clash := range user.Clashes(code.Scope) {
		hint := "rename yours"
		if plainNames()["zz"+strings.ToUpper(clash.Name[:1])+clash.Name[1:]] == clash.Name {
			hint += ", or update your conversion templates: the helpers in the built-in ones start with zz"
		}
		diags.Errorf(g.pos(), diag.NameClash, "%s", clash.Message).WithHint("%s", hint)
	}
}

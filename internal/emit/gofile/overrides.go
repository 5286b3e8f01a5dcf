package gofile

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// The subdirectories that hold templates for files of the user's own.
const (
	packageDirectory = "package"
	kindDirectory    = "kind"
)

// removedTemplate matches the names of those that earlier releases had.
var removedTemplate = regexp.MustCompile(`^(conversion\.\w+|install\.handler)\.go\.tmpl$`)

// userFile is a template file of the user's.
type userFile struct{ path, text string }

// LoadTemplates lays the directory that output.templates names over the built-in templates.
// After an error it returns the built-in ones, so that other faults are still found.
func LoadTemplates(specDir string, directory model.Located[string], diags *diag.List) *Templates {
	if directory.Value == "" {
		return Builtin()
	}
	own, err := readDirectory(filepath.Join(specDir, filepath.FromSlash(directory.Value)))
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			cause.Op, cause.Path = "reading", path.Join(directory.Value, cause.Path)
		}
		diags.Errorf(directory.Pos, diag.Include, "cannot use the templates: %v", err).
			WithHint("the directory is relative to the spec; `kindsmith templates %s` makes one", directory.Value)
		return Builtin()
	}
	t := &Templates{set: template.Must(Builtin().set.Clone()), own: own}
	before := diags.Errors()
	for _, name := range slices.Sorted(maps.Keys(own)) {
		t.add(name, diags)
	}
	if diags.Errors() == before {
		t.checkUse(diags)
	}
	if diags.Errors() > before {
		return Builtin()
	}
	return t
}

func readDirectory(dir string) (map[string]userFile, error) {
	own, files := map[string]userFile{}, os.DirFS(dir)
	return own, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, Extension) || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		data, err := fs.ReadFile(files, name)
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
		own[name] = userFile{filepath.Join(dir, filepath.FromSlash(name)), text}
		return err
	})
}

// add parses one file and lays it, and the blocks that it defines, over the set.
func (t *Templates) add(name string, diags *diag.List) {
	if removedTemplate.MatchString(name) {
		diags.Errorf(diag.Pos{File: t.own[name].path, Line: 1}, diag.Template, "there is no template %s any more", name).
			WithHint("delete this file: conversions now run from a table, and hooks are the way to change one")
		return
	}
	parsed, err := template.New(name).Funcs(functions(nil)).Parse(t.own[name].text)
	if err != nil {
		t.report(err, diags)
		return
	}
	switch directory, isBuiltin := path.Dir(name), slices.Contains(BuiltinNames(), name); {
	case directory == packageDirectory:
		t.PerPackage = append(t.PerPackage, name)
	case directory == kindDirectory:
		t.PerKind = append(t.PerKind, name)
	case !isBuiltin && !parse.IsEmptyTree(parsed.Root):
		diags.Errorf(diag.Pos{File: t.own[name].path, Line: 1}, diag.Template,
			"%s replaces no built-in template, and has text outside {{define}}", name).
			WithHint("a template for a file of your own goes in the directory %s or %s", packageDirectory, kindDirectory).
			Suggest(name, BuiltinNames())
	}
	for _, block := range parsed.Templates() {
		if block.Name() != name || path.Dir(name) != "." || !parse.IsEmptyTree(block.Root) || len(parsed.Templates()) == 1 {
			t.replace(block, diags)
		}
	}
}

func (t *Templates) replace(block *template.Template, diags *diag.List) {
	if old := t.set.Lookup(block.Name()); old != nil && t.isOwn(old) {
		// A copy of a built-in file repeats its blocks, and gives way to a file that is there to replace one.
		oldIsCopy, isCopy := slices.Contains(BuiltinNames(), old.ParseName), slices.Contains(BuiltinNames(), block.ParseName)
		if oldIsCopy == isCopy {
			diags.Errorf(t.place(block), diag.Template, "block %q is defined twice", block.Name()).
				WithHint("the other is at %s", t.place(old))
		}
		if isCopy {
			return
		}
	}
	if parse.IsEmptyTree(block.Root) {
		// text/template would keep the old definition in place of an empty one.
		block.Root.Nodes = template.Must(template.New("").Parse(`{{""}}`)).Root.Nodes
	}
	template.Must(t.set.AddParseTree(block.Name(), block.Tree))
}

// isOwn reports whether the user wrote a template or block.
func (t *Templates) isOwn(block *template.Template) bool {
	builtin := Builtin().set.Lookup(block.Name())
	return builtin == nil || builtin.Tree != block.Tree
}

// checkUse reports blocks that replace nothing and that nothing calls: their names are probably misspelt.
func (t *Templates) checkUse(diags *diag.List) {
	var builtin []string
	for _, block := range Builtin().set.Templates() {
		builtin = append(builtin, block.Name())
	}
	slices.Sort(builtin)
	called := map[string]bool{}
	for _, block := range t.set.Templates() {
		eachCall(block.Root, func(name string) { called[name] = true })
	}
	for _, block := range t.set.Templates() {
		if name := block.Name(); name != block.ParseName && !called[name] && !slices.Contains(builtin, name) {
			diags.Errorf(t.place(block), diag.Template, "block %q replaces no built-in block, and no template calls it",
				name).Suggest(name, builtin)
		}
	}
}

// eachCall visits the name of each template that a list of nodes calls.
func eachCall(list *parse.ListNode, visit func(name string)) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		var branch parse.BranchNode
		switch node := node.(type) {
		case *parse.TemplateNode:
			visit(node.Name)
		case *parse.IfNode:
			branch = node.BranchNode
		case *parse.RangeNode:
			branch = node.BranchNode
		case *parse.WithNode:
			branch = node.BranchNode
		}
		eachCall(branch.List, visit)
		eachCall(branch.ElseList, visit)
	}
}

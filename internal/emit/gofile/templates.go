package gofile

import (
	"io/fs"
	"strings"
	"sync"
	"text/template"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/templates"
)

// Extension ends the name of every template file.
const Extension = ".tmpl"

// Templates is the built-in templates, with the user's laid over them.
type Templates struct {
	set *template.Template
	// PerPackage and PerKind name the templates that the user added.
	PerPackage, PerKind []string
	// own has the user's files, by template name.
	own map[string]userFile
}

// Builtin returns the built-in templates alone.
var Builtin = sync.OnceValue(func() *Templates {
	return &Templates{set: template.Must(template.New("").Funcs(functions(nil)).ParseFS(templates.FS, "*"+Extension))}
})

// BuiltinNames lists the files of the built-in templates.
func BuiltinNames() []string {
	names, _ := fs.Glob(templates.FS, "*"+Extension) // The pattern is well formed.
	return names
}

// functions are what templates can call. Those that name a package record its import in file.
func functions(file *File) template.FuncMap {
	library := func(importPath string) func() string {
		return func() string { return file.Import(importPath) }
	}
	return template.FuncMap{
		"import":   func(importPath string) string { return file.Import(importPath) },
		"metav1":   library(model.MetaV1),
		"runtime":  library(model.RuntimePkg),
		"schema":   library(model.RuntimePkg + "/schema"),
		"comment":  Comment,
		"quote":    Quote,
		"exported": naming.Exported,
		"lower":    strings.ToLower,
		"join":     strings.Join,
	}
}

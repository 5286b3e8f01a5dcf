// Package apipackage takes the model, and gives the Go packages of the API: types, registration, deep copies,
// defaulting and install.
package apipackage

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
)

// Options adjust the output.
type Options struct {
	// Ejected adds, for `import go`, a marker with what kubebuilder's markers cannot say.
	Ejected bool
	// Protobuf adds the tags with which apimachinery streams a list.
	Protobuf bool
}

// builtinFile is a row of the table from template to file.
type builtinFile struct {
	template string
	needed   func(*model.Package) bool
	data     func(Package, *diag.List) any
}

var builtinFiles = []builtinFile{
	{"types.go.tmpl", func(pkg *model.Package) bool { return len(pkg.Types) > 0 }, plainData},
	{"zz_generated.deepcopy.go.tmpl", hasType(gofile.HasCopyMethods), copiesData},
	{"zz_generated.defaults.go.tmpl", hasDefaults, defaultsData},
	{"zz_generated.json.go.tmpl", hasType(hasJSONMethods), jsonData},
	{"zz_generated.conditions.go.tmpl", hasType(hasConditions), conditionsData},
	{"zz_generated.merge.go.tmpl", (*model.Package).HasMerges, mergeData},
	{"doc.go.tmpl", func(*model.Package) bool { return true }, plainData},
	{"groupversion_info.go.tmpl", hasGroup, plainData},
	{"register.go.tmpl", hasGroup, plainData},
	{"register_test.go.tmpl", func(pkg *model.Package) bool { return len(pkg.Kinds) > 0 }, plainData},
}

func plainData(pkg Package, _ *diag.List) any { return pkg }

func hasGroup(pkg *model.Package) bool { return pkg.Group != "" }

func hasType(test func(*model.Type) bool) func(*model.Package) bool {
	return func(pkg *model.Package) bool { return slices.ContainsFunc(pkg.Types, test) }
}

// Emitter writes the API packages and the install package.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string {
	if api.FromCRDs {
		return nil
	}
	dirs := []string{api.Output.GoRoot, api.Output.Install.Dir}
	for _, pkg := range api.Packages {
		dirs = append(dirs, pkg.Dir)
	}
	return dirs
}

// Files renders every Go package of the API but for conversions, and the files of the user's own templates.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	if in.API.FromCRDs {
		return nil
	}
	api, set, opts := in.API, in.Templates, Options{Ejected: in.Eject, Protobuf: in.API.Output.Protobuf}
	plan := sync.OnceValue(func() *markers.Plan { return markers.New(api) })
	var jobs []gofile.Job
	for _, pkg := range api.Packages {
		add := func(template, name string, data func(Package, *diag.List) any) {
			jobs = append(jobs, gofile.Job{Template: template, Package: pkg.Location, Name: name,
				Data: func(file *gofile.File, diags *diag.List) any {
					return data(newPackage(api, pkg, file, plan, opts), diags)
				}})
		}
		for _, file := range builtinFiles {
			if file.needed(pkg) {
				add(file.template, fileName(file.template, api.Output), file.data)
			}
		}
		for _, template := range set.PerPackage {
			add(template, "", plainData)
		}
		for _, template := range set.PerKind {
			for i, kind := range pkg.Kinds {
				add(template, kindFileName(kind, template), func(pkg Package, _ *diag.List) any { return pkg.Kinds()[i] })
			}
		}
	}
	if len(api.Resources()) > 0 {
		jobs = append(jobs, installJob(api))
	}
	if handlerPaths(in) != nil {
		jobs = append(jobs, handlerJob([]emit.Wanted{{Input: in}}))
	}
	var data []output.File
	for _, name := range embedPaths(embedData)(in) {
		jobs = append(jobs, embedJob(api))
		data = append(data, output.File{Path: name, Content: renderEmbedData([]emit.Wanted{{Input: in}}, diags)})
	}
	if in.Eject || in.Replacing {
		// The files that are on disk are the ones to be replaced.
		return append(set.Render(jobs, diags), data...)
	}
	posOf := func(dir string) diag.Pos { return packagePos(api, dir) }
	return append(set.RenderBesideUserCode(in.Dir, jobs, posOf, diags), data...)
}

// fileName returns the name of a template's file, or "" for the usual one.
func fileName(template string, out model.Output) string {
	if out.CodeGenerator && (template == "zz_generated.deepcopy.go.tmpl" || template == "zz_generated.defaults.go.tmpl") {
		return strings.Replace(strings.TrimSuffix(template, gofile.Extension), ".", ".kindsmith_", 1)
	}
	return ""
}

// packagePos is the position of the document for a directory. The install package has that of the first document.
func packagePos(api *model.API, dir string) diag.Pos {
	i := slices.IndexFunc(api.Packages, func(pkg *model.Package) bool { return path.Clean(pkg.Dir) == dir })
	return api.Packages[max(i, 0)].Pos
}

// kindFileName puts the kind before the template's name, where it cannot be read as _test or _windows.
func kindFileName(kind *model.Kind, template string) string {
	return strings.ToLower(kind.Resource.Kind) + "_" + strings.TrimSuffix(path.Base(template), gofile.Extension)
}

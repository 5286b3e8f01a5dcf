// Package render runs the emitters over a project, and marks their files as generated.
package render

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/convert"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/docs"
	"github.com/kindsmith/kindsmith/generator/internal/gocode"
	"github.com/kindsmith/kindsmith/generator/internal/golang"
	"github.com/kindsmith/kindsmith/generator/internal/output"
	"github.com/kindsmith/kindsmith/generator/internal/parallel"
	"github.com/kindsmith/kindsmith/generator/internal/project"
	"github.com/kindsmith/kindsmith/generator/internal/samples"
)

// Options changes what is rendered.
type Options struct {
	// Eject renders files for the user to own: they have no notice.
	Eject bool
}

// emitter makes some of a project's files.
type emitter func(diags *diag.List) []output.File

// Files returns every file of a project, sorted by path. It adds what it finds to p.Diags,
// and returns nothing if the project has failed, before or because of that.
func Files(p *project.Project, opts Options) []output.File {
	if p.Failed() {
		return nil
	}
	templates := gocode.LoadTemplates(p.Dir, p.API.Output.Templates, p.Diags)
	marks := marker{specs: []string{p.Path}, header: readHeader(p, p.Diags), eject: opts.Eject}
	files := emit(p.Diags,
		func(diags *diag.List) []output.File {
			return golang.Files(p.API, templates, golang.Options{Ejected: opts.Eject}, diags)
		},
		func(diags *diag.List) []output.File { return convert.Files(p.API, templates, p.Dir, diags) },
		func(*diag.List) []output.File { return crdFiles(p) },
		func(diags *diag.List) []output.File { return docs.Files(p.API, templates, diags) },
		func(diags *diag.List) []output.File { return samples.Files(p, diags) },
	)
	for i := range files {
		files[i].Content = marks.mark(files[i], p.Diags)
	}
	if p.Failed() {
		return nil
	}
	slices.SortStableFunc(files, func(a, b output.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

func emit(diags *diag.List, emitters ...emitter) []output.File {
	return parallel.Collect(emitters, diags, func(run emitter, diags *diag.List) []output.File { return run(diags) })
}

// Target returns what package output needs to compare or write a project's files.
func Target(p *project.Project, files []output.File) output.Target {
	return output.Target{Spec: p.Path, Folders: folders(p), Files: files, Share: newSharer(p).share}
}

// folders lists the output folders: those under `output`, and that of each package that the spec puts elsewhere.
func folders(p *project.Project) []string {
	settings := p.API.Output
	packages := []string{settings.Install.Dir}
	for _, pkg := range p.API.Packages {
		packages = append(packages, pkg.Dir)
	}
	for _, group := range p.API.Groups {
		packages = append(packages, group.Conversion.Dir)
		if group.Internal != nil {
			packages = append(packages, group.Internal.Dir)
		}
	}
	packages = slices.DeleteFunc(packages, func(dir string) bool { return inside(dir, settings.GoRoot) })
	all := append([]string{settings.GoRoot, settings.CRD, settings.Docs, settings.Samples}, packages...)
	return slices.DeleteFunc(all, func(dir string) bool { return dir == "" })
}

func inside(dir, parent string) bool {
	rest, err := filepath.Rel(parent, dir)
	return parent != "" && err == nil && filepath.IsLocal(rest)
}

// Package render runs the emitters over a project, and marks their files as generated.
package render

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit"
	"github.com/kindsmith/kindsmith/generator/internal/emit/apipackage"
	"github.com/kindsmith/kindsmith/generator/internal/emit/conversion"
	"github.com/kindsmith/kindsmith/generator/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/generator/internal/emit/reference"
	"github.com/kindsmith/kindsmith/generator/internal/emit/samples"
	"github.com/kindsmith/kindsmith/generator/internal/output"
	"github.com/kindsmith/kindsmith/generator/internal/util/parallel"
)

// Options changes what is rendered.
type Options struct {
	// Eject renders files for the user to own: they have no notice.
	Eject bool
}

// emitters has one entry for each output.
var emitters = []emit.Emitter{
	apipackage.Emitter{},
	conversion.Emitter{},
	reference.Emitter{},
	samples.Emitter{},
}

// Files returns every file of a project, sorted by path. It adds what it finds to p.Diags,
// and returns nothing if the project has failed, before or because of that.
func Files(p *compile.Project, opts Options) []output.File {
	if p.Failed() {
		return nil
	}
	templates := gofile.LoadTemplates(p.Dir, p.API.Output.Templates, p.Diags)
	marks := marker{specs: []string{p.Path}, header: readHeader(p, p.Diags), eject: opts.Eject}
	in := emit.Input{Dir: p.Dir, API: p.API, CRDs: p.CRDs, Templates: templates, Eject: opts.Eject}
	files := parallel.Collect(emitters, p.Diags, func(e emit.Emitter, diags *diag.List) []output.File { return e.Files(in, diags) })
	files = append(files, crdFiles(p)...)
	for i := range files {
		files[i].Content = marks.mark(files[i], p.Diags)
	}
	if p.Failed() {
		return nil
	}
	slices.SortStableFunc(files, func(a, b output.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// Target returns what package output needs to compare or write a project's files.
func Target(p *compile.Project, files []output.File) output.Target {
	return output.Target{Spec: p.Path, Folders: folders(p), Files: files, Share: newSharer(p).share}
}

// folders lists the output folders: those under `output`, and that of each package that the spec puts elsewhere.
func folders(p *compile.Project) []string {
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

// Package render takes a compiled project, runs every emitter on it, and gives their files, marked as generated.
package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/apipackage"
	"github.com/kindsmith/kindsmith/internal/emit/apiserver"
	"github.com/kindsmith/kindsmith/internal/emit/client"
	"github.com/kindsmith/kindsmith/internal/emit/conversion"
	"github.com/kindsmith/kindsmith/internal/emit/crds"
	"github.com/kindsmith/kindsmith/internal/emit/document"
	"github.com/kindsmith/kindsmith/internal/emit/fake"
	"github.com/kindsmith/kindsmith/internal/emit/fixedcode"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/emit/jsonschemas"
	"github.com/kindsmith/kindsmith/internal/emit/protobuf"
	"github.com/kindsmith/kindsmith/internal/emit/reference"
	"github.com/kindsmith/kindsmith/internal/emit/samples"
	"github.com/kindsmith/kindsmith/internal/emit/validation"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// Options changes what is rendered.
type Options struct {
	// Eject renders files for the user to own: they have no notice.
	Eject bool
	// Replacing is passed to the emitters: see emit.Input.
	Replacing bool
}

// emitters has one entry for each output.
var emitters = []emit.Emitter{
	apipackage.Emitter{},
	apiserver.Emitter{},
	client.Emitter{},
	conversion.Emitter{},
	crds.Emitter{},
	document.Emitter{},
	fake.Emitter{},
	fixedcode.Emitter{},
	jsonschemas.Emitter{},
	protobuf.Emitter{},
	reference.Emitter{},
	samples.Emitter{},
	validation.Emitter{},
}

// Files returns every file of a project, sorted by path. It adds what it finds to p.Diags,
// and returns nothing if the project has failed, before or because of that.
func Files(p *compile.Project, opts Options) []output.File {
	if p.Failed() {
		return nil
	}
	in := emitterInput(p, p.Diags)
	in.Eject, in.Replacing = opts.Eject, opts.Replacing
	head := preamble{specs: []string{p.Path}, header: readHeader(p, p.Diags), eject: opts.Eject}
	files := parallel.Collect(emitters, p.Diags, func(e emit.Emitter, diags *diag.List) []output.File {
		return e.Files(in, diags)
	})
	for i := range files {
		files[i].Content = head.addTo(files[i], p.Diags)
	}
	if p.Failed() {
		return nil
	}
	slices.SortStableFunc(files, func(a, b output.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// Prepare does the work that does not depend on the spec. Call it on another core while the spec loads.
func Prepare() { gofile.Builtin() }

func emitterInput(p *compile.Project, diags *diag.List) emit.Input {
	templates := gofile.LoadTemplates(p.Dir, p.API.Output.Templates, diags)
	shown := slices.Clone(p.Default().CRDs)
	for _, gated := range p.WithGates(p.API.GateNames()).CRDs {
		if !slices.ContainsFunc(shown, func(c *model.CRD) bool { return c.Name == gated.Name }) {
			shown = append(shown, gated)
		}
	}
	return emit.Input{Dir: p.Dir, API: p.API, CRDs: shown, Templates: templates}
}

// Target returns what package output needs to compare or write a project's files.
func Target(p *compile.Project, files []output.File) output.Target {
	return output.Target{
		Spec: p.Path, Directories: directories(p), Files: files, Share: newSharer(p).share, Recorded: true,
		Inputs: slices.Collect(maps.Keys(p.Sources)),
	}
}

// directories lists the directories of all outputs. Those inside the root of the Go packages are part of it.
func directories(p *compile.Project) []string {
	var dirs []string
	for _, emitter := range emitters {
		dirs = append(dirs, emitter.Directories(p.API)...)
	}
	root := p.API.Output.GoRoot
	// Plain CRDs have no Go packages, and so no root.
	hasRoot := root != "" && root != "." && slices.Contains(dirs, root)
	return slices.DeleteFunc(dirs, func(dir string) bool {
		return dir == "" || hasRoot && dir != root && pathname.Contains(root, dir)
	})
}

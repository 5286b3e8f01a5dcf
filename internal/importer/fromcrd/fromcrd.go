// Package fromcrd takes CRDs, and gives a spec that generates the same CRDs.
//
// Schemas are reduced to shapes, so that equal ones are one value. A plan for each version says which shapes
// become named types or are Kubernetes' own. Package importer describes what happens to the documents after that.
package fromcrd

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Options says how to import.
type Options struct {
	// SpecPath is where the spec is to go. The module around it decides the release of Kubernetes' types.
	SpecPath string
	// Adopt also uses Kubernetes types where the CRDs have another release of them, which changes the CRDs.
	Adopt bool
	// Channels, if not nil, sorts the CRDs into two forms of one API, which become two sets and a gate.
	Channels []Channel
	// Sources has the text of the CRDs' files, for their licence notices.
	Sources diag.Sources
	// Progress, if not nil, hears of slow work before it starts.
	Progress func(string)
}

// Result is a spec that has not been saved yet.
type Result struct {
	Files []output.File
	// CRDs counts what the spec generates, and Adopted the schemas that changed to become Kubernetes types.
	CRDs, Adopted int
	// Waived counts, by code, the warnings that the CRDs bring with them and the spec accepts.
	Waived map[diag.Code]int
	// Module is the Go module of the spec's directory, or nil.
	Module *gomod.Module
}

type importer struct {
	Options
	diags *diag.List
	types *typereader.Source
	// sets has the CRDs that the spec must give back, once for each channel. definitions has the channels merged.
	sets        [][]*definition
	definitions []*definition
	// settings has the keys that declare the gate and the sets of two channels.
	settings jsonval.Object
	shapes   shapeTable
}

// Import writes a spec for CRDs, of which there is at least one. The result is nil if it adds errors to diags,
// whose positions are in the CRDs. The error is for a go.mod that cannot be read.
func Import(crds []manifest.Object, opts Options, diags *diag.List) (*Result, error) {
	module, err := gomod.Find(filepath.Dir(opts.SpecPath))
	if err != nil {
		return nil, err
	}
	im := &importer{
		Options: opts, diags: new(diag.List), shapes: newShapeTable(),
		types: typereader.NewSource(filepath.Dir(opts.SpecPath), opts.Progress),
	}
	defer diags.Merge(im.diags)
	if opts.Channels != nil {
		im.readChannels()
	} else {
		im.definitions = readDefinitions(crds, im.diags)
		im.sets = [][]*definition{im.definitions}
	}
	if im.diags.Errors() > 0 {
		return nil, nil
	}
	for _, d := range im.definitions {
		d.internVersions(im.shapes)
	}
	library, err := im.loadLibrary()
	if err != nil {
		im.diags.Warnf(crds[0].Node.Pos, NoLibrary,
			"some Kubernetes types cannot be read, and are not recognised: %v", err).
			WithHint("run `go list -mod=mod k8s.io/api/...`, which completes go.mod and go.sum, " +
				"then import again with --force")
	}
	result := &Result{CRDs: len(im.definitions), Module: module}
	if opts.Adopt {
		result.Adopted = im.adopt(library)
	}
	plain := writeDocuments(groupVersions(im.definitions), library)
	im.keepNotices()
	d := im.newDraft(plain, im.settings)
	d.UseShortForms()
	if fixNames(d); !d.Project.Failed() {
		d.Tidy()
		im.compare(d.Project)
	}
	if result.Waived = im.report(d, plain); im.diags.Errors() > 0 {
		return nil, nil
	}
	for _, code := range slices.Sorted(maps.Keys(result.Waived)) {
		d.Documents[0].Ensure("waive").Set(string(code), yamldoc.FromJSON("The imported CRDs were like this."))
	}
	result.Files = specwrite.Files(opts.SpecPath, d.Documents)
	return result, nil
}

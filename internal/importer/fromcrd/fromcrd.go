// Package fromcrd takes CRDs, and gives a spec that generates the same CRDs.
//
// Schemas are reduced to shapes, so that equal ones are one value. A plan for each version says which shapes
// become named types or are Kubernetes' own. The documents are then loaded as `generate` would load them,
// clashes of Go names are fixed, and the result is compared with the input.
package fromcrd

import (
	"path/filepath"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

// Options says how to import.
type Options struct {
	// SpecPath is where the spec is to go. The module around it decides the release of Kubernetes' types.
	SpecPath string
	// Adopt also uses Kubernetes types where the CRDs have another release of them, which changes the CRDs.
	Adopt bool
	// Channels, if not nil, sorts the CRDs into two forms of one API, which become two sets and a gate.
	Channels []Channel
	// Progress, if not nil, hears of slow work before it starts.
	Progress func(string)
}

// Result is a spec that has not been saved yet.
type Result struct {
	Files []specwrite.File
	// CRDs counts what the spec generates, and Adopted the schemas that changed to become Kubernetes types.
	CRDs, Adopted int
	// Waived counts, by code, the warnings that the CRDs bring with them and the spec accepts.
	Waived map[diag.Code]int
	// Module is the Go module of the spec's directory, or nil.
	Module *gomod.Module
}

type importer struct {
	Options
	diags       *diag.List
	definitions []*definition
	shapes      shapeTable
	// channels is nil for one set of CRDs.
	channels *channels
}

// Import writes a spec for CRDs, of which there is at least one. The result is nil if it adds errors to diags,
// whose positions are in the CRDs. The error is for a go.mod that cannot be read.
func Import(crds []manifest.Object, opts Options, diags *diag.List) (*Result, error) {
	module, err := gomod.Find(filepath.Dir(opts.SpecPath))
	if err != nil {
		return nil, err
	}
	errorsBefore := diags.Errors()
	im := &importer{Options: opts, diags: diags, shapes: newShapeTable()}
	if opts.Channels != nil {
		im.channels = readChannels(opts.Channels, diags)
	} else {
		im.definitions = readDefinitions(crds, diags)
	}
	if diags.Errors() > errorsBefore {
		return nil, nil
	}
	if im.channels != nil {
		im.definitions, im.shapes.gatings = im.channels.merge(), im.channels.gatings
	}
	for _, d := range im.definitions {
		d.internVersions(im.shapes)
	}
	library, err := im.loadLibrary()
	if err != nil {
		diags.Warnf(crds[0].Node.Pos, NoLibrary,
			"some Kubernetes types cannot be read, and are not recognised: %v", err).
			WithHint("run `go list -mod=mod k8s.io/api/...`, which completes go.mod and go.sum, then import again with --force")
	}
	result := &Result{CRDs: len(im.definitions), Module: module}
	if opts.Adopt {
		result.Adopted = im.adopt(library)
	}
	verified, err := im.verify(writeDocuments(groupVersions(im.definitions), library))
	diags.Merge(&verified.problems)
	if err != nil || verified.problems.Errors() > 0 {
		return nil, err
	}
	result.Waived = verified.warnings
	result.Files = im.layOut(verified.documents, waivers(verified.warnings))
	return result, nil
}

// Package resolve takes a spec's documents, and gives the model with its names linked and its Go shapes decided.
// It goes on after an error, so that one run reports them all. Shorthands for CEL rules are left to package lower.
package resolve

import (
	"path/filepath"

	"github.com/kindsmith/kindsmith/internal/compile/gonames"
	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// Options are what a spec is resolved against.
type Options struct {
	// Types finds the Go packages that the spec refers to.
	Types *typereader.Source
	// WithoutModule accepts a spec whose import paths are unknown, for work that writes no Go.
	WithoutModule bool
	// Gates, if not nil, asks for the API of one set of CRDs. Otherwise it has everything, as the Go types do.
	Gates *Gates

	fromCRDs bool
}

// Resolve builds the model. After an error it is complete only for the kinds that are not Broken.
func Resolve(parsed *spec.Spec, options Options, diags *diag.List) *model.API {
	api := &model.API{FromCRDs: options.fromCRDs}
	if len(parsed.Documents) == 0 {
		return api
	}
	keys := keyReader{api, diags, options.Gates}

	// Sort the documents into Go packages.
	readSettings(keys, parsed)
	packages := readPackages(keys, parsed, options.Types)
	layout := layOut(keys, parsed, packages, options.WithoutModule)
	if len(packages) > 0 {
		specDir := filepath.Dir(parsed.Documents[0].Node.Pos.File)
		options.Types.UseModuleOf(filepath.Join(specDir, filepath.FromSlash(packages[0].Dir)))
	}

	// Read the schemas and link their names. Nothing may follow a reference until checkBases has passed.
	reader := newSchemaReader(keys, packages, options.Types)
	reader.declareTypes()
	reader.readDeclarations()
	index := reader.schemaIndex
	cycles := &cycleCheck{index, diags}
	if index.tooLarge() || !cycles.checkBases() {
		return &model.API{}
	}
	reader.linkRefinements()
	reader.checkExternals()
	cycles.checkRecursion()
	checkOverrides(index, diags)
	readValues(keys, index)
	describeDeprecated(index)
	readConditions(index, diags)
	if options.Gates == nil {
		relaxGated(index)
	}

	// Decide the Go side.
	shapeGo(index, diags)
	makePartial(index, diags)
	cycles.checkGoCycles()
	gonames.Check(api, diags)

	// Join the versions of each kind.
	index.markBroken()
	gatherResources(api, index, diags)
	warn(index, diags)
	layout.checkDependencies()
	if options.Gates != nil {
		options.Gates.leaveOut(api, index, diags)
	}
	return api
}

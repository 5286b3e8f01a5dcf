// Package resolve turns a spec's documents into the model: it declares every name, then reads the schemas, then checks them.
// It goes on after an error, so that one run reports them all.
package resolve

import (
	"github.com/kindsmith/kindsmith/generator/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
)

// Options are what a spec is resolved against.
type Options struct {
	// Types finds the Go packages that the spec refers to.
	Types *typereader.Source
	// WithoutModule accepts a spec whose import paths are unknown, for work that writes no Go.
	WithoutModule bool
	// Refused has the places of the shorthands whose CEL the server did not take. They get their plainer form.
	Refused map[diag.Pos]bool
}

type resolver struct {
	Options
	spec  *spec.Spec
	api   *model.API
	diags *diag.List
	units []*unit
	// sources has every schema with the keys that it was read from, for the phases that need all types in place.
	sources []source
	fields  map[*model.Field]fieldSettings
	// pointerElements has the elements of lists and maps, each with its `go.pointer`.
	pointerElements map[*model.Schema]*bool
	// broken has the schemas that stand in for what could not be read.
	broken map[*model.Schema]bool
	// keys has the Go types of map keys.
	keys      []*model.Schema
	externals externals
	zeros     map[*model.Schema]zero
	kinds     map[*model.Kind]spec.Block
	// insideMaps is filled when it is first needed.
	insideMaps map[*model.Schema]bool
}

type source struct {
	schema *model.Schema
	block  spec.Block
	// declares is the type whose schema this is, or nil.
	declares *model.Type
}

// Resolve builds the model. After an error it is complete only for the kinds that are not Broken.
func Resolve(parsed *spec.Spec, options Options, diags *diag.List) *model.API {
	r := &resolver{
		Options: options, spec: parsed, api: &model.API{}, diags: diags,
		fields: map[*model.Field]fieldSettings{}, broken: map[*model.Schema]bool{}, kinds: map[*model.Kind]spec.Block{},
		pointerElements: map[*model.Schema]*bool{}, zeros: map[*model.Schema]zero{}, externals: newExternals(),
	}
	if len(parsed.Documents) == 0 {
		return r.api
	}
	r.readSettings()
	r.gatherUnits()
	r.placeUnits()
	r.declareTypes()
	r.readDeclarations()
	if r.tooLarge() || !r.checkBases() {
		return &model.API{}
	}

	r.linkRefinements()
	r.checkExternals()
	r.checkRecursion()
	r.checkOverrides()
	r.typeValues()
	r.markUnknownFields()
	r.shapeFields()
	r.checkGoCycles()
	r.checkSymbols()

	r.markBroken()
	r.expandUnions()
	r.expandImmutable()
	r.gatherResources()
	r.warn()
	return r.api
}

// eachType visits the types that the spec declares, inline ones included.
func (r *resolver) eachType(visit func(*model.Type)) {
	for _, u := range r.units {
		for _, typ := range u.Types {
			visit(typ)
		}
	}
}

// eachSchema visits the schemas that are written in the spec.
func (r *resolver) eachSchema(visit func(*model.Schema)) {
	for _, source := range r.sources {
		if source.schema.Pos.File != "" {
			visit(source.schema)
		}
	}
}

// markBroken marks the kinds that hold something unreadable, so that one mistake is not reported in many forms.
func (r *resolver) markBroken() {
	if len(r.broken) == 0 {
		return
	}
	for kind := range r.kinds {
		kind.Type.Schema.Reach(map[*model.Schema]bool{}, func(s *model.Schema) { kind.Broken = kind.Broken || r.broken[s] })
	}
}

func located(node *yamldoc.Node) model.Located[string] {
	return model.Located[string]{Value: node.Text, Pos: node.Pos}
}

func locatedItems(node *yamldoc.Node) []model.Located[string] {
	var items []model.Located[string]
	for _, item := range node.Elements() {
		items = append(items, located(item))
	}
	return items
}

func isSet(flag *bool) bool { return flag != nil && *flag }

// Package lower takes a resolved model, and adds the CEL rules and OpenAPI keywords that its shorthands stand for:
// immutable, unions, bounds and guards. Check runs once for a model, and Apply runs for each set of CRDs.
package lower

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
)

// Options choose among the forms of a shorthand.
type Options struct {
	// Rejected counts how often the API server has rejected the CEL rule of the shorthand at each position.
	// A union then becomes OpenAPI keywords, an immutable value takes its next form, and optMap is spelled out.
	Rejected map[diag.Pos]int
}

// Reject notes the rules that the server has rejected, and reports whether another attempt may do better.
func (o Options) Reject(positions []diag.Pos) (retry bool) {
	slices.SortFunc(positions, diag.Pos.Compare)
	for _, pos := range slices.Compact(positions) {
		if o.Rejected[pos] < int(plainEquality) {
			o.Rejected[pos]++
			retry = true
		}
	}
	return retry
}

// Check reports the shorthands that have no valid form. It removes such unions, and marks such kinds as broken.
func Check(api *model.API, diags *diag.List) {
	schemas := allSchemas(api)
	for _, s := range schemas {
		s.Unions = slices.DeleteFunc(s.Unions, func(union model.Union) bool { return !checkUnion(s, union, diags) })
	}
	if slices.ContainsFunc(schemas, saysImmutable) {
		checkImmutable(api, diags)
	}
}

// Apply lowers the shorthands of a model that Check has seen. It replaces what an earlier call added.
func Apply(api *model.API, options Options, diags *diag.List) {
	schemas := allSchemas(api)
	for _, s := range schemas {
		s.ResetLowered()
	}
	lowerOptionalMaps(schemas, options)
	lowerUnions(schemas, options)
	lowerBounds(schemas, options)
	if slices.ContainsFunc(schemas, saysImmutable) {
		lowerImmutable(api, schemas, options, diags)
	}
	// A spec that names no target may be installed anywhere, so its guards rely on no recent feature.
	lowerGuards(schemas, cmp.Or(api.Target, release.Oldest))
}

// allSchemas lists every schema that the API uses, in the order of the spec's declarations and each after its children.
// The order decides which of two junctors with one keyword goes under allOf.
func allSchemas(api *model.API) []*model.Schema {
	var all []*model.Schema
	seen := map[*model.Schema]bool{}
	var add func(s *model.Schema)
	add = func(s *model.Schema) {
		if s == nil || seen[s] {
			return
		}
		seen[s] = true
		if s.Type != nil && (s.Type.Inline() || s.Type.Package.External) {
			add(s.Base)
		}
		add(s.As)
		for _, child := range s.Children() {
			add(child)
		}
		all = append(all, s)
	}
	for _, pkg := range api.Packages {
		for _, typ := range pkg.Types {
			add(typ.Schema)
		}
		for _, kind := range pkg.Kinds {
			for _, name := range slices.Sorted(maps.Keys(kind.Meta)) {
				add(kind.Meta[name])
			}
		}
	}
	return all
}

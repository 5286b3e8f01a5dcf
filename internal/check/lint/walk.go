package lint

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// reporter records a finding. Messages name no version, so that a line which several inherit is reported once.
type reporter func(pos diag.Pos, format string, args ...any)

// check looks for one rule's findings.
type check func(api *model.API, report reporter)

// ownTypes lists the types that the spec declares.
func ownTypes(api *model.API) []*model.Type {
	var types []*model.Type
	for _, pkg := range api.Packages {
		if !pkg.Internal {
			types = append(types, pkg.Types...)
		}
	}
	return types
}

func eachKind(visit func(*model.Kind, reporter)) check {
	return func(api *model.API, report reporter) {
		for _, resource := range api.Resources() {
			for _, kind := range resource.Versions {
				visit(kind, report)
			}
		}
	}
}

// field is a property, with the type that declares it.
type field struct {
	*model.Field
	owner *model.Type
}

func eachField(visit func(field, reporter)) check {
	return func(api *model.API, report reporter) {
		for _, t := range ownTypes(api) {
			for _, f := range t.Schema.Fields {
				// A field that a changed copy takes from an imported type has the position of the copy.
				if !f.Inline() && f.Pos != t.Pos && (t.Kind == nil || f.Name != "metadata") {
					visit(field{f, t}, report)
				}
			}
		}
	}
}

// value is a field or an element.
// Named types are checked where they are used, because a use may add what they lack.
type value struct {
	*model.Schema
	// keywords has the keywords that are in effect.
	keywords *openapi.Schema
	field    field
	label    string
	pos      diag.Pos
}

func eachValue(visit func(value, reporter)) check {
	return eachField(func(f field, report reporter) {
		v := value{Schema: f.Schema, field: f, label: fmt.Sprintf("%q", f.Name), pos: f.Pos}
		// A recursive list or map comes back to itself.
		for seen := map[*model.Schema]bool{}; v.Schema != nil && !seen[v.Schema] && !isLibraryType(v.Schema); {
			seen[v.Schema] = true
			v.keywords = v.Node()
			visit(v, report)
			v.Schema = v.Element()
			if v.Schema != nil {
				v.label, v.pos = fmt.Sprintf("an element of %q", f.Name), v.Pos.Or(v.pos)
			}
		}
	})
}

// isLibraryType reports whether a schema is that of a library type or of `conditions`, and so not the author's own.
func isLibraryType(s *model.Schema) bool {
	for ; s != nil; s = s.Base {
		if s.Type != nil && s.Type.Package.External || slices.Contains(libraryShorthands, s.Shorthand) {
			return true
		}
	}
	return false
}

var libraryShorthands = []string{"conditions", "duration", "quantity", "intOrString", "time", "any"}

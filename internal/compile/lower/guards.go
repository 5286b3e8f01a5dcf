package lower

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/guard"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
)

// lowerGuards gives each schema the guard of its Go type.
func lowerGuards(schemas []*model.Schema, target release.Release) {
	for _, s := range schemas {
		s.Guard = guard.For(s, s, false, target)
	}
	for _, s := range schemas {
		guardInside(s, s, target)
	}
}

// guardInside guards what is written inside s by the parts of held that hold it, which `go.type` may have replaced.
func guardInside(s, held *model.Schema, target release.Release) {
	structure := held.GoStructure()
	if structure == nil {
		return
	}
	guardPart := func(part, held *model.Schema, quoted bool) {
		if part != held || quoted {
			part.Guard = cmp.Or(guard.For(part, held, quoted, target), part.Guard)
		}
		if part != held {
			guardInside(part, held, target)
		}
	}
	if s.Elem != nil && structure.Elem != nil {
		guardPart(s.Elem, structure.Elem, false)
	}
	for _, field := range s.Fields {
		if goField := structure.Property(field.Name); goField != nil {
			guardPart(field.Schema, goField.Schema, slices.Contains(goField.JSONOptions, "string"))
			field.Schema.Guard = guard.NotEmpty(field, goField)
		}
	}
}

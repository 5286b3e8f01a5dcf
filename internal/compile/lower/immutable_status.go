package lower

import (
	"github.com/kindsmith/kindsmith/internal/model"
)

// statusUse says which fields lie under a status subresource. The server drops the status of a new object, so an
// immutable field there has to be settable once.
type statusUse struct {
	// inside has each such status, and the fields that objects lead to from there.
	inside map[*model.Field]bool
	// outside has the fields that are used anywhere else. Those in the entries of a list or map are set with their entry.
	outside map[*model.Field]bool
}

func findStatusUse(api *model.API) statusUse {
	use, reached := statusUse{map[*model.Field]bool{}, map[*model.Field]bool{}}, map[*model.Schema]bool{}
	markOutside := func(s *model.Schema) {
		s.Reach(reached, func(s *model.Schema) {
			for _, field := range s.Fields {
				use.outside[field] = true
			}
		})
	}
	var markInside func(*model.Field)
	markInside = func(field *model.Field) {
		if use.inside[field] {
			return
		}
		use.inside[field] = true
		if element := field.Schema.Element(); element != nil {
			markOutside(element)
		}
		for _, property := range field.Schema.Properties() {
			markInside(property.Field)
		}
	}
	for _, resource := range api.Resources() {
		for _, kind := range resource.Versions {
			for _, property := range kind.Type.Schema.Properties() {
				if property.Name == "status" && kind.HasStatusSubresource() {
					markInside(property.Field)
				} else {
					markOutside(property.Schema)
				}
			}
		}
	}
	return use
}

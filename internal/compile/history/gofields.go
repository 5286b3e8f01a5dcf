package history

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// properties lists what a Go struct holds on the wire, with the fields of embedded structs in their place.
// It follows the Go type and not the schema, which differ under `go: {type}`. It is nil for anything but a struct.
func properties(s *model.Schema) []model.Property {
	if !isStruct(s) {
		return nil
	}
	return model.Visible(appendProperties(nil, s, nil))
}

func appendProperties(all []model.Property, s *model.Schema, via []*model.Field) []model.Property {
	for _, field := range s.GoStructure().Fields {
		switch {
		case !field.Inline():
			all = append(all, model.Property{Field: field, Via: via})
		case isStruct(field.Schema):
			all = append(all, appendProperties(nil, field.Schema, append(slices.Clip(via), field))...)
		default:
			// An embedded type with a JSON form of its own is converted whole.
			whole := *field
			whole.Name = field.GoName
			all = append(all, model.Property{Field: &whole, Via: via})
		}
	}
	if named := s.GoNamed(); named != nil && named.KeepsUnknown {
		unknown := &model.Field{
			Name: model.UnknownFieldsName, GoName: model.UnknownFields, Schema: model.UnknownFieldsSchema,
		}
		all = append(all, model.Property{Field: unknown, Via: via})
	}
	return all
}

// property returns the schema of a struct's field, or nil.
func property(s *model.Schema, name string) *model.Schema {
	if !isStruct(s) {
		return nil
	}
	// A struct's own field hides any other, and is found without listing them all.
	for _, field := range s.GoStructure().Fields {
		if field.Name == name && !field.Inline() {
			return field.Schema
		}
	}
	for _, p := range properties(s) {
		if p.Name == name {
			return p.Schema
		}
	}
	return nil
}

// propertyNames lists the names that a path can use in a struct.
func propertyNames(s *model.Schema) []string {
	var names []string
	for _, p := range properties(s) {
		if p.Name != model.UnknownFieldsName {
			names = append(names, p.Name)
		}
	}
	return names
}

func isStruct(s *model.Schema) bool { return s.GoShape() == model.Struct }

// elementOf returns the schema of the elements of a Go slice or map, or nil.
func elementOf(s *model.Schema) *model.Schema {
	if structure := s.GoStructure(); structure != nil {
		return structure.Elem
	}
	return nil
}

// lookup follows a path from s as far as it exists, and returns the number of steps taken.
func lookup(s *model.Schema, p openapi.Path) (*model.Schema, int) {
	for i, step := range p {
		next := elementOf(s)
		if step != openapi.Each {
			next = property(s, step)
		}
		if next == nil {
			return s, i
		}
		s = next
	}
	return s, len(p)
}

// isRootMeta reports whether a root field is the same in every version, by Kubernetes' rules.
func isRootMeta(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}

package expand

import (
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// BoundedTypes appends the schemas with a maxDepth that s stands for or embeds.
func BoundedTypes(s *model.Schema, found []*model.Schema) []*model.Schema {
	for ; s != nil; s = s.Base {
		if s.MaxDepth > 0 {
			found = append(found, s)
		}
		for _, field := range s.Fields {
			if field.Inline() {
				found = BoundedTypes(field.Schema, found)
			}
		}
	}
	return found
}

// cutOff returns what stands in for a recursive type below its last level. With refuse, it has to be empty.
func cutOff(full *openapi.Schema, refuse bool) *openapi.Schema {
	rest := &openapi.Schema{
		Type: full.Type, Description: full.Description, Nullable: full.Nullable, Default: full.Default, MapType: full.MapType,
	}
	if rest.Type == "array" {
		rest.Items = &openapi.Schema{PreserveUnknown: true}
	} else {
		rest.PreserveUnknown = true
	}
	if refuse {
		rest.Default = nil
		if rest.Type == "array" {
			rest.MaxItems = new(int64(0))
		} else {
			rest.MaxProperties = new(int64(0))
		}
	}
	return rest
}

// withKeys gives the items of a list map their keys back where recursion was cut off: the server demands them.
func withKeys(items *openapi.Schema, list *model.Schema) *openapi.Schema {
	if list.ListKeys() == nil || items.Properties != nil {
		return items
	}
	items = items.Clone()
	element := list.Element()
	for _, name := range list.ListKeys() {
		if key := element.Property(name); key != nil && key.Schema.Underlying().Shape == model.Leaf {
			items.SetProperty(name, key.Schema.Node())
		}
	}
	for _, name := range element.RequiredNames() {
		if items.Properties[name] != nil {
			items.Required = append(items.Required, name)
		}
	}
	return items
}

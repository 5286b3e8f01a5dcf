package conversion

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// itemDefault is a value that the API server may put into a list's items between two conversions.
type itemDefault struct {
	Name string
	// Values are JSON.
	Values []string
}

// itemDefaults lists the defaults of fields inside lists, under each name that a field has in some version.
// The fingerprint of an unkeyed list leaves them out, so that defaulting does not count as an edit.
func (g *groupPlan) itemDefaults() []itemDefault {
	values := map[string][]string{}
	add := func(name string, texts ...string) (added bool) {
		for _, text := range texts {
			if !slices.Contains(values[name], text) {
				values[name], added = append(values[name], text), true
			}
		}
		return added
	}
	inLists := map[*model.Schema]bool{}
	for _, resource := range g.resources() {
		for _, kind := range resource.Versions {
			kind.Type.Schema.Reach(map[*model.Schema]bool{}, func(s *model.Schema) {
				if s.Shape == model.List {
					s.Elem.Reach(inLists, func(*model.Schema) {})
				}
			})
		}
	}
	for s := range inLists {
		for _, field := range s.Fields {
			if value := field.Schema.GoDefault(); value != nil {
				add(field.Name, jsonval.Text(value))
			}
		}
	}
	for added := len(values) > 0; added; {
		added = false
		for _, pair := range g.group.StructPairs {
			for _, n := range pair.Fields() {
				added = n.Twin != nil && add(n.Twin.Name, values[n.Name]...) || added
			}
		}
	}
	var defaults []itemDefault
	for _, name := range slices.Sorted(maps.Keys(values)) {
		defaults = append(defaults, itemDefault{name, slices.Sorted(slices.Values(values[name]))})
	}
	return defaults
}

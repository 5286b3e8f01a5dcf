package conversion

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
)

// listKeys returns the fields that identify an item of a list in both versions, as the side After has them.
// It is nil if none do.
func listKeys(v *model.ValuePair) []*model.PairedField {
	if v.Element.Method != model.ByFunction {
		return nil
	}
	var keys []*model.PairedField
	for _, s := range []model.Side{model.After, model.Before} {
		var found []*model.PairedField
		names := v.Schemas[s].ListKeys()
		for _, name := range names {
			if field := v.Element.Structs.Roots[s].Child(name); field != nil && canBeKey(field) {
				found = append(found, field.On(model.After))
			}
		}
		for _, field := range found {
			if len(found) == len(names) && !slices.Contains(keys, field) {
				keys = append(keys, field)
			}
		}
	}
	return keys
}

func canBeKey(f *model.PairedField) bool {
	return f.Value != nil && !f.Value.ChangesType() && f.Schema.GoShape() == model.Leaf &&
		len(f.Pointers())+len(f.Twin.Pointers()) == 0
}

package model

import "slices"

// Merge is a method that merges a partial value into a value of the type that it was made from.
type Merge struct {
	// Field holds the partial value. It is nil if the method's receiver is that value.
	Field *Field
	// Whole is the value's schema without `partial`.
	Whole *Schema
}

// Method returns the method's name.
func (m Merge) Method() string {
	if m.Field == nil {
		return "MergeInto"
	}
	return "Merge" + m.Field.GoName + "Into"
}

// HasMerges reports whether any type of the package has such a method.
func (p *Package) HasMerges() bool {
	return slices.ContainsFunc(p.Types, func(t *Type) bool { return len(t.Merges) > 0 })
}

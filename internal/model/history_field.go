package model

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/openapi"
)

// UnknownFieldsName stands for the UnknownFields of a struct. It is no property's name: a JSON tag cannot hold a comma.
const UnknownFieldsName = ",*"

// PairedField is a field on one side of a StructPair, or the struct itself.
//
// Most fields are converted whole. If a move goes into or out of a struct, no function for that struct alone could
// convert it. The struct is then open: its fields belong to the StructPair around it.
type PairedField struct {
	Property
	Side Side
	// Path starts at the struct of the StructPair.
	Path     openapi.Path
	Parent   *PairedField
	Open     bool
	Children []*PairedField
	// Counterpart is the same field in the other version, or nil.
	Counterpart *PairedField
	// Value says how to convert a field that has a counterpart and is not open.
	Value *ValuePair
	// Computed is the hook that fills a field without a counterpart, or nil.
	Computed *Hook
}

// Child returns the field with a name in an open struct, or nil.
func (f *PairedField) Child(name string) *PairedField {
	for _, child := range f.Children {
		if child.Name == name {
			return child
		}
	}
	return nil
}

// Descendants lists the fields below f, each struct before its fields.
func (f *PairedField) Descendants() []*PairedField {
	var all []*PairedField
	for _, child := range f.Children {
		all = append(append(all, child), child.Descendants()...)
	}
	return all
}

// On returns the field as one side has it: f or its counterpart.
func (f *PairedField) On(s Side) *PairedField {
	if f.Side == s {
		return f
	}
	return f.Counterpart
}

// IsMoved reports whether the counterpart has another name or parent.
func (f *PairedField) IsMoved() bool {
	return f.Counterpart != nil && f.Parent != nil &&
		(f.Name != f.Counterpart.Name || f.Parent.Counterpart != f.Counterpart.Parent)
}

// IsUnknownFields reports whether the field holds the preserved unknown fields of its struct.
func (f *PairedField) IsUnknownFields() bool { return f.Name == UnknownFieldsName }

// IsBehindPointer reports whether Go reaches the field, from the struct of its StructPair, through a pointer.
func (f *PairedField) IsBehindPointer() bool {
	if f.Parent == nil {
		return false
	}
	return f.Parent.Parent != nil && f.Parent.Schema.Pointer || f.Parent.IsBehindPointer() ||
		slices.ContainsFunc(f.Via, func(embedded *Field) bool { return embedded.Schema.Pointer })
}

// canBeNil reports whether Go can tell that the field is absent.
func (f *PairedField) canBeNil() bool { return f.Schema.Nilable() || f.IsBehindPointer() }

// ZeroMeansAbsent reports whether a zero value must not be converted, because it would make a field appear.
func (f *PairedField) ZeroMeansAbsent() bool {
	return !f.Schema.Nilable() && f.OmitsZero() && f.Counterpart.canBeNil()
}

// DropsEmpty reports whether the field is a list or map whose JSON is the same when empty as when nil.
func (f *PairedField) DropsEmpty() bool {
	return !f.Schema.Pointer && f.Schema.IsGoCollection() && slices.Contains(f.JSONOptions, "omitempty")
}

// MayAppear reports whether the field, when absent, would come back from its counterpart as a zero value.
func (f *PairedField) MayAppear() bool {
	if f.Open {
		return f.Counterpart != nil && f.Schema.Pointer && (!f.Counterpart.Schema.Pointer || f.Counterpart.holdsMovedField())
	}
	if f.Value == nil || f.Counterpart.Schema.Nilable() || f.Counterpart.ZeroMeansAbsent() {
		return false
	}
	return f.Schema.Nilable() || f.canBeNil() && !f.existsWithParent()
}

// holdsMovedField reports whether an open struct has a field that comes from outside its counterpart.
func (f *PairedField) holdsMovedField() bool {
	return slices.ContainsFunc(f.Descendants(), func(inner *PairedField) bool {
		return inner.Counterpart != nil && !inner.Counterpart.Path.Under(f.Counterpart.Path)
	})
}

// existsWithParent reports whether a field and its counterpart are in two structs that are always there together.
func (f *PairedField) existsWithParent() bool {
	parent := f.Parent
	return len(f.Via) == 0 && parent.Counterpart == f.Counterpart.Parent && parent.Schema.Pointer && !parent.MayAppear()
}

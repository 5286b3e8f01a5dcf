package model

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model/naming"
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
	// Twin is the same field in the other version, or nil.
	Twin *PairedField
	// Value says how to convert a field that has a twin and is not open.
	Value *ValuePair
	// Computed is the hook that fills a field without a twin, or nil.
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

// Anchor is the nearest struct around f that both versions have. If a user removes it, what it held goes too.
func (f *PairedField) Anchor() *PairedField {
	for f = f.Parent; f.Twin == nil; {
		f = f.Parent
	}
	return f
}

// On returns the field as one side has it: f or its twin.
func (f *PairedField) On(s Side) *PairedField {
	if f.Side == s {
		return f
	}
	return f.Twin
}

// IsMoved reports whether the twin has another name or parent.
func (f *PairedField) IsMoved() bool {
	return f.Twin != nil && f.Parent != nil && (f.Name != f.Twin.Name || f.Parent.Twin != f.Twin.Parent)
}

// ShowsFirstItem reports whether the field is a list, and its twin the first item.
func (f *PairedField) ShowsFirstItem() bool {
	return f.Value != nil && f.Value.Method == ByFirstItem && f.Value.List == f.Side
}

// IsUnknownFields reports whether the field holds the preserved unknown fields of its struct.
func (f *PairedField) IsUnknownFields() bool { return f.Name == UnknownFieldsName }

// Selector is the Go selector of the field in its StructPair, such as ".Spec.Image".
func (f *PairedField) Selector() string {
	selector, _ := f.goPath()
	return selector
}

// Pointers lists the selectors of the pointers that must be set before the field can be used.
func (f *PairedField) Pointers() []string {
	_, pointers := f.goPath()
	return pointers
}

func (f *PairedField) goPath() (string, []string) {
	if f.Parent == nil {
		return "", nil
	}
	selector, pointers := f.Parent.goPath()
	if f.Parent.Parent != nil && f.Parent.Schema.Pointer {
		pointers = append(pointers, selector)
	}
	for _, embedded := range f.Via {
		// The fields of an unexported struct are reached by promotion.
		if !naming.IsExported(embedded.GoName) {
			continue
		}
		selector += "." + embedded.GoName
		if embedded.Schema.Pointer {
			pointers = append(pointers, selector)
		}
	}
	return selector + "." + f.GoName, pointers
}

// canBeNil reports whether Go can tell that the field is absent.
func (f *PairedField) canBeNil() bool { return f.Schema.Nilable() || len(f.Pointers()) > 0 }

// ZeroMeansAbsent reports whether a zero value must not be converted, because it would make a field appear.
func (f *PairedField) ZeroMeansAbsent() bool {
	return !f.Schema.Nilable() && f.OmitsZero() && f.Twin.canBeNil()
}

// DropsEmpty reports whether the field is a list or map whose JSON is the same when empty as when nil.
func (f *PairedField) DropsEmpty() bool {
	return !f.Schema.Pointer && f.Schema.IsGoCollection() && slices.Contains(f.JSONOptions, "omitempty")
}

// MayAppear reports whether the field, when absent, would come back from its twin as a zero value.
func (f *PairedField) MayAppear() bool {
	if f.Open {
		return f.Twin != nil && f.Schema.Pointer && (!f.Twin.Schema.Pointer || f.Twin.holdsMovedField())
	}
	if f.Value == nil || f.Twin.Schema.Nilable() || f.Twin.ZeroMeansAbsent() {
		return false
	}
	return f.Schema.Nilable() || f.canBeNil() && !f.existsWithParent()
}

// holdsMovedField reports whether an open struct has a field that comes from outside its twin.
func (f *PairedField) holdsMovedField() bool {
	return slices.ContainsFunc(f.Descendants(), func(inner *PairedField) bool {
		return inner.Twin != nil && !inner.Twin.Path.Under(f.Twin.Path)
	})
}

// existsWithParent reports whether a field and its twin are in two structs that are always there together.
func (f *PairedField) existsWithParent() bool {
	parent := f.Parent
	return len(f.Via) == 0 && parent.Twin == f.Twin.Parent && parent.Schema.Pointer && !parent.MayAppear()
}

// MayVanish reports whether the field can be set and yet leave no trace in the other version.
func (f *PairedField) MayVanish() bool {
	if f.Open {
		return f.Schema.Pointer && (f.Twin == nil || !f.Twin.Schema.Pointer)
	}
	if f.Value == nil || !f.Schema.Nilable() && !f.Value.Lossy() || f.Twin.ShowsFirstItem() {
		return false
	}
	twin := f.Twin
	hookMayGiveNil := f.Value.Method == ByHook && !twin.Schema.Pointer && twin.Schema.IsGoCollection()
	return hookMayGiveNil || twin.ZeroMeansAbsent() || twin.DropsEmpty() && !f.DropsEmpty()
}

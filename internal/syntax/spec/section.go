package spec

import "slices"

// Section is a mapping with known keys.
type Section struct {
	Name string
	Keys []Key
	// Also is a section whose keys are allowed too.
	Also *Section
}

// Key is one key of a section.
type Key struct {
	// Long is the name that CRDs use, where it differs from Name. Both are accepted.
	Name, Long string
	Doc        string
	Value      Value
	Needed     bool
	// Plain is set for an OpenAPI keyword that goes into the CRD as it stands.
	Plain bool
}

// Form is the form of a value.
type Form uint8

// The forms.
const (
	// TextForm is any scalar, taken as it is written.
	TextForm Form = iota
	FlagForm
	// CountForm is an integer that is not negative.
	CountForm
	// IntegerForm is a 32-bit integer.
	IntegerForm
	NumberForm
	// ScalarForm and JSONForm are typed by the schema that they stand in.
	ScalarForm
	JSONForm
	// TypeForm is a type expression.
	TypeForm
	// SchemaForm is a type expression or a Schema section, and KindForm a Kind section.
	SchemaForm
	KindForm
	ObjectForm
	ListForm
	MapForm
	EitherForm
)

// Value describes what a key takes.
type Value struct {
	Form Form
	// Choices limits a TextForm.
	Choices []string
	// Section describes an ObjectForm.
	Section *Section
	// Of has the element of a ListForm or MapForm, or the alternatives of an EitherForm.
	Of []Value
	// Nullable is set for an element that may be null.
	Nullable bool
}

var (
	text    = Value{Form: TextForm}
	flag    = Value{Form: FlagForm}
	count   = Value{Form: CountForm}
	integer = Value{Form: IntegerForm}
	number  = Value{Form: NumberForm}
	json    = Value{Form: JSONForm}
	schema  = Value{Form: SchemaForm}
	union   = listOf(either(text, listOf(text)))
	waiver  = either(listOf(text), mapOf(text))
)

func choice(choices ...string) Value     { return Value{Form: TextForm, Choices: choices} }
func object(section *Section) Value      { return Value{Form: ObjectForm, Section: section} }
func listOf(element Value) Value         { return Value{Form: ListForm, Of: []Value{element}} }
func mapOf(element Value) Value          { return Value{Form: MapForm, Of: []Value{element}} }
func either(alternatives ...Value) Value { return Value{Form: EitherForm, Of: alternatives} }

// Key returns the key with a short or long name, or nil.
func (s *Section) Key(name string) *Key {
	for ; s != nil; s = s.Also {
		for i := range s.Keys {
			if key := &s.Keys[i]; key.Name == name || key.Long == name && name != "" {
				return key
			}
		}
	}
	return nil
}

// Names lists every accepted name.
func (s *Section) Names() []string {
	var names []string
	for ; s != nil; s = s.Also {
		for _, key := range s.Keys {
			names = append(names, key.Name, key.Keyword())
		}
	}
	return slices.Compact(names)
}

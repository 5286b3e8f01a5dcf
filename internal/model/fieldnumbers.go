package model

import (
	"cmp"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// FieldNumbersVersion is the version of the format of the file of field numbers.
const FieldNumbersVersion = "1"

// FieldNumbers has the protobuf field number of every property that the spec has, or once had.
type FieldNumbers struct {
	// File is the name of the file that keeps them, in the spec's directory. Stored is set if that file exists.
	File   string
	Stored bool
	// Pos is the position of `output.protobuf`.
	Pos     diag.Pos
	Numbers map[FieldKey]Located[int]
}

// FieldKey is what a field number stands for. It names no type of the spec, so a number stays the same when its
// property is inherited or embedded, and when a type is renamed, split or shared.
type FieldKey struct {
	// Name is the property's name, and Encoding says how its value is written, such as list<string>.
	Name, Encoding string
}

// Compare orders keys by name, and then by encoding.
func (k FieldKey) Compare(other FieldKey) int {
	return cmp.Or(cmp.Compare(k.Name, other.Name), cmp.Compare(k.Encoding, other.Encoding))
}

package model

import (
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// The library types that have a JSON form of their own, as Type.ID formats them.
const (
	MetaV1       = "k8s.io/apimachinery/pkg/apis/meta/v1"
	RuntimePkg   = "k8s.io/apimachinery/pkg/runtime"
	TypeMeta     = MetaV1 + ".TypeMeta"
	ObjectMeta   = MetaV1 + ".ObjectMeta"
	Time         = MetaV1 + ".Time"
	MicroTime    = MetaV1 + ".MicroTime"
	Duration     = MetaV1 + ".Duration"
	GroupVersion = MetaV1 + ".GroupVersion"
	Quantity     = "k8s.io/apimachinery/pkg/api/resource.Quantity"
	IntStr       = "k8s.io/apimachinery/pkg/util/intstr.IntOrString"
	RawExtension = RuntimePkg + ".RawExtension"
	JSON         = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1.JSON"
)

// WideIntOrString names the type that a package gets for an int-or-string that is not bounded to 32 bits.
const WideIntOrString = "Int64OrString"

// UnknownFields names the field in which a struct keeps what its schema preserves.
const UnknownFields = "UnknownFields"

// CopyMode says how a value of an external type is copied.
type CopyMode string

// The ways to copy.
const (
	// CopyStructure goes through the fields and elements that the schema shows.
	CopyStructure CopyMode = ""
	// CopyAssign needs no more than an assignment.
	CopyAssign CopyMode = "assign"
	// CopyClone is for an opaque slice of plain values.
	CopyClone CopyMode = "clone"
	// CopyMethod calls DeepCopyInto.
	CopyMethod CopyMode = "method"
	// CopyNone is for a type with hidden references and no method.
	CopyNone CopyMode = "none"
)

// Type is a named Go type.
type Type struct {
	// Name is the Go name. SpecName is the key under `kinds` or `types`, and empty for an inline type.
	Name, SpecName string
	Package        *Package
	Pos            diag.Pos
	Schema         *Schema
	// Kind is set for the root struct of a kind.
	Kind      *Kind
	Constants []Constant
	// Conditions and Reasons are the untyped constants of the known conditions that are written in the type.
	Conditions, Reasons []Constant
	// PartialOf is the type of which this one is the partial copy, or nil.
	PartialOf *Type
	// Merges has a method for each partial value that the type is or holds.
	Merges  []Merge
	Markers []string
	// Comment is for the Go source only.
	Comment string
	// KeepsUnknown is set for a struct that has the field UnknownFields.
	KeepsUnknown bool
	// Opaque is set where the schema does not show the Go structure: the type has its own JSON form.
	Opaque bool
	Copy   CopyMode
}

// Constant is a typed constant.
type Constant struct {
	Name, Description string
	Pos               diag.Pos
	Value             any
}

// ID is the import path and the name.
func (t *Type) ID() string { return t.Package.ImportPath + "." + t.Name }

// Inline reports whether the type is written where it is used.
func (t *Type) Inline() bool { return t.SpecName == "" }

// IsAlias reports whether the type is another name for a Go type, whose methods it has to keep.
func (t *Type) IsAlias() bool { return !t.Opaque && t.Schema.Go().Shape == Ref }

// IsWideIntOrString reports whether t is a package's Int64OrString.
func (t *Type) IsWideIntOrString() bool { return t.Opaque && !t.Package.External }

// Go returns the schema that describes the Go type of s.
func (s *Schema) Go() *Schema {
	for {
		switch {
		case s.As != nil:
			s = s.As
		case s.Shape == Ref && s.Type == nil:
			s = s.Base
		default:
			return s
		}
	}
}

// GoNamed returns the defined type that holds s in Go, looking through aliases, or nil for an unnamed type.
func (s *Schema) GoNamed() *Type {
	for s = s.Go(); s.Shape == Ref; s = s.Type.Schema.Go() {
		if !s.Type.IsAlias() {
			return s.Type
		}
	}
	return nil
}

// GoStructure returns the schema that shows the Go structure of s, or nil if the type is opaque.
func (s *Schema) GoStructure() *Schema {
	for s = s.Go(); s.Shape == Ref; s = s.Type.Schema.Go() {
		if s.Type.Opaque {
			return nil
		}
	}
	return s
}

// GoID returns the ID of the defined type that holds s, or "".
func (s *Schema) GoID() string {
	if named := s.GoNamed(); named != nil {
		return named.ID()
	}
	return ""
}

// KeyID returns the ID of the type of a map's keys, or "".
func (s *Schema) KeyID() string {
	if s.Key == nil {
		return ""
	}
	return s.Key.GoID()
}

// SameGoType reports whether two values have one Go type, whether or not they are held by pointer.
func (s *Schema) SameGoType(other *Schema) bool {
	if s.GoNamed() != nil || other.GoNamed() != nil {
		return s.GoID() == other.GoID()
	}
	a, b := s.GoStructure(), other.GoStructure()
	if a.Shape != b.Shape || a.Basic != b.Basic || a.KeyID() != b.KeyID() {
		return false
	}
	return a.Elem == nil || a.Elem.Pointer == b.Elem.Pointer && a.Elem.SameGoType(b.Elem)
}

// IsGoStruct reports whether Go holds s in a struct, or in an opaque type.
func (s *Schema) IsGoStruct() bool {
	structure := s.GoStructure()
	return structure == nil || structure.Shape == Struct
}

// IsGoCollection reports whether Go holds s in a slice or a map, which can be nil.
func (s *Schema) IsGoCollection() bool {
	structure := s.GoStructure()
	return structure != nil && (structure.Shape == List || structure.Shape == Map || structure.Basic == "[]byte")
}

// Nilable reports whether the Go field or element can be nil.
func (s *Schema) Nilable() bool { return s.Pointer || s.IsGoCollection() }

// ConstantText formats the value of a constant as `go.enumNames` refers to it.
func ConstantText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return jsonval.Text(value)
}

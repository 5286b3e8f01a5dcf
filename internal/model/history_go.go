package model

// UnknownFieldsSchema is the Go type of the field UnknownFields: map[string]runtime.RawExtension.
var UnknownFieldsSchema = &Schema{Shape: Map, Elem: &Schema{Shape: Ref, Base: &Schema{}, Type: &Type{
	Name: "RawExtension", Opaque: true, Copy: CopyMethod, Schema: &Schema{},
	Package: &Package{Location: Location{ImportPath: RuntimePkg}, External: true},
}}}

// GoShape returns the Go structure of s. A type with a JSON form of its own counts as a leaf.
func (s *Schema) GoShape() Shape {
	if structure := s.GoStructure(); structure != nil {
		return structure.Shape
	}
	return Leaf
}

// GoBasic returns the predeclared type that underlies s, or "".
func (s *Schema) GoBasic() string {
	if structure := s.GoStructure(); structure != nil && structure.Shape == Leaf {
		return structure.Basic
	}
	return ""
}

// WithoutPointer returns s as it is when Go holds it by value.
func (s *Schema) WithoutPointer() *Schema {
	value := *s
	value.Pointer = false
	return &value
}

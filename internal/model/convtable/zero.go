package convtable

import (
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// zeroOf says what Go does with a field's zero value. It is zero itself where Go tells that from an absent field.
func zeroOf(f *model.PairedField) converter.Zero {
	if f.DropsEmpty() {
		return converter.Zero{Use: converter.Omitted, JSON: emptyJSON(f.Schema)}
	}
	value := zeroJSON(f.Schema)
	if value == nil || slices.ContainsFunc(f.Via, func(via *model.Field) bool { return via.Schema.Pointer }) {
		return converter.Zero{}
	}
	zero := converter.Zero{Use: converter.Implied, JSON: jsonval.Text(value)}
	switch {
	case !f.OmitsZero():
		zero.Use, zero.HasDefault = converter.Written, f.Schema.Value("default") != nil
	case f.Counterpart != nil && f.ZeroMeansAbsent():
		zero.Use = converter.Omitted
	}
	return zero
}

// emptyJSON returns the JSON of a list, map or []byte that is empty and not nil.
func emptyJSON(s *model.Schema) string {
	return map[model.Shape]string{model.List: "[]", model.Map: "{}", model.Leaf: `""`}[s.GoShape()]
}

// libraryZeros has the JSON of the zero value of the library types that write themselves.
var libraryZeros = map[string]any{
	model.Duration: "0s", model.Quantity: "0", model.IntStr: int64(0),
	model.Time: nil, model.MicroTime: nil, model.RawExtension: nil, model.JSON: nil,
}

// zeroJSON returns what Go writes for the zero value of a type, without the fields that are null.
func zeroJSON(s *model.Schema) any {
	if s.Nilable() {
		return nil
	}
	if zero, isKnown := libraryZeros[s.GoID()]; isKnown {
		return zero
	}
	structure := s.GoStructure()
	switch {
	case structure == nil && s.GoNamed().IsWideIntOrString():
		return int64(0)
	case structure == nil:
		return model.ZeroValues[s.Text("type")]
	case structure.Shape == model.Leaf:
		return model.ZeroValues[model.Basics[structure.Basic].Type]
	}
	object := jsonval.Object{}
	for _, field := range structure.Fields {
		switch zero := zeroJSON(field.Schema); {
		case field.Inline():
			embedded, _ := zero.(jsonval.Object)
			maps.Copy(object, embedded)
		case zero != nil && !field.OmitsZero():
			object[field.Name] = zero
		}
	}
	return object
}

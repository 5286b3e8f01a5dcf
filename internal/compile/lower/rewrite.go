package lower

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// held pairs the schema of a value with the Go type that holds the value. The two differ below a `go.type`.
type held struct {
	*model.Schema
	// in is the schema that describes the Go type.
	in *model.Schema
	// field is the property, and goField its Go field. goField is nil inside raw JSON, which Go does not change.
	field, goField *model.Field
}

func heldAsWritten(s *model.Schema) held { return held{Schema: s, in: s} }

func heldField(field *model.Field) held { return held{field.Schema, field.Schema, field, field} }

func (h held) element() held {
	if structure := h.in.GoStructure(); structure != nil && structure.Elem != nil {
		return held{Schema: h.Element(), in: structure.Elem}
	}
	return heldAsWritten(h.Element())
}

func (h held) property(field *model.Field) held {
	inner := held{Schema: field.Schema, in: field.Schema, field: field}
	if structure := h.in.GoStructure(); structure != nil {
		if inner.goField = structure.Property(field.Name); inner.goField != nil {
			inner.in = inner.goField.Schema
		}
	} else if h.in.GoID() == model.ObjectMeta {
		inner.in = new(*field.Schema)
		inner.in.Pointer, inner.goField = false, &model.Field{Schema: inner.in, JSONOptions: []string{"omitempty"}}
	}
	return inner
}

// isRewritten reports whether Go may write a value back in another form than it read, so that == does not do.
func (h held) isRewritten() bool { return h.rewrites(map[*model.Schema]bool{}) }

func (h held) rewrites(seen map[*model.Schema]bool) bool {
	if id := h.in.GoID(); id == model.Duration || id == model.Quantity || id == model.Time || h.emptyMeansDefault() {
		return true
	}
	object := h.Underlying()
	if seen[object] {
		return false
	}
	seen[object] = true
	if h.Element() != nil {
		return h.element().rewrites(seen)
	}
	return slices.ContainsFunc(h.Properties(), func(property model.Property) bool {
		inner := h.property(property.Field)
		return property.MayBeAbsent() && (inner.zeroMeansAbsent() || inner.goField != nil && inner.Flag("nullable")) ||
			inner.rewrites(seen)
	})
}

// emptyMeansDefault reports whether Go drops an empty string, so that the server puts the default in its place.
func (h held) emptyMeansDefault() bool {
	return h.goField != nil && !h.in.Pointer && h.goField.OmitsZero() && h.Text("default") != "" &&
		h.in.GoStructure() != nil && h.Admits("")
}

// zeroMeansAbsent reports whether Go reads an absent field and a stored zero value as the same.
// It then drops the one or adds the other.
func (h held) zeroMeansAbsent() bool {
	if h.goField == nil || h.in.Pointer {
		return false
	}
	structure := h.in.GoStructure()
	switch {
	case h.in.IsGoCollection():
		return slices.Contains(h.goField.JSONOptions, "omitempty") && h.Admits("") &&
			jsonval.Get[int64](h.Value("minItems")) == 0 && jsonval.Get[int64](h.Value("minProperties")) == 0
	case structure == nil:
		return h.zero() != "" || h.in.GoID() == model.ObjectMeta
	case structure.Shape == model.Leaf:
		return h.Admits(model.ZeroValues[h.Text("type")])
	}
	return h.admitsZeroStruct()
}

func (h held) admitsZeroStruct() bool {
	needsMember := func(union model.Union) bool {
		return union.Keyword != "atMostOneOf" && union.Keyword != model.Discriminated
	}
	if slices.ContainsFunc(h.Underlying().Unions, needsMember) {
		return false
	}
	required := h.RequiredNames()
	return !slices.ContainsFunc(h.Properties(), func(property model.Property) bool {
		inner := h.property(property.Field)
		// The server fills in a default, and Go then has no zero value to drop.
		isFilled := h.goField.OmitsZero() && inner.Value("default") != nil && inner.in.Nilable()
		return isFilled || slices.Contains(required, property.Name) && !inner.zeroMeansAbsent()
	})
}

// zero returns the Go zero value as a CEL literal, or "" for a struct and for a type that writes it as null.
func (h held) zero() string {
	switch id := h.in.GoID(); {
	case id == model.Quantity:
		return "'0'"
	case id == model.Duration:
		return "'0s'"
	case h.Flag(openapi.IntOrString):
		return "0"
	case h.in.GoStructure() == nil:
		return ""
	case h.Underlying().Shape == model.List:
		return "[]"
	case h.Underlying().Shape == model.Map:
		return "{}"
	}
	return celLiteral(h.Schema, model.ZeroValues[h.Text("type")])
}

package gofile

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// The generic functions that literals may call. A file that uses one has to declare it: see Calls.
const (
	// PointerHelper is func[T any](T) *T.
	PointerHelper = "pointerToDefault"
	// DecodeHelper is func[T any](json string) T.
	DecodeHelper = "decodeDefault"
)

// Calls reports whether a literal of this file calls a helper.
func (f *File) Calls(helper string) bool { return f.helpers[helper] }

// Literal prints a JSON value as a new Go value for a field or element. It fails if the type cannot hold the value.
func (f *File) Literal(s *model.Schema, value any) (string, error) {
	if value == nil && s.Nilable() {
		return "nil", nil
	}
	literal, err := f.valueLiteral(s, value)
	switch {
	case err != nil || !s.Pointer:
		return literal, err
	case strings.HasPrefix(literal, f.ValueType(s)+"{"):
		return "&" + literal, nil
	}
	f.helpers[PointerHelper] = true
	if structure := s.GoStructure(); structure != nil && structure.Shape == model.Leaf && f.needsType(s, value) {
		return fmt.Sprintf("%s[%s](%s)", PointerHelper, f.ValueType(s), literal), nil
	}
	return PointerHelper + "(" + literal + ")", nil
}

// needsType reports whether Go would infer another type from a scalar's literal.
func (f *File) needsType(s *model.Schema, value any) bool {
	typeName := f.ValueType(s)
	return typeName != "string" && typeName != "bool" && f.constant(s, value) == ""
}

func (f *File) valueLiteral(s *model.Schema, value any) (string, error) {
	structure := s.GoStructure()
	switch {
	case structure == nil:
		return f.opaqueLiteral(s, value)
	case value == nil:
		return f.decoded(s, value), nil
	case structure.Shape == model.Leaf:
		return f.leafLiteral(s, structure.Basic, value)
	}
	var entries []string
	var err error
	object, isObject := value.(jsonval.Object)
	items, isList := value.([]any)
	switch {
	case structure.Shape == model.List && isList:
		entries, err = f.items(structure.Elem, items)
	case structure.Shape == model.Map && isObject:
		entries, err = f.entries(structure.Elem, object)
	case structure.Shape != model.Struct || !isObject:
		return "", f.misfit(s, value)
	case hasUnknown(structure, object):
		return f.decoded(s, value), nil
	default:
		entries, err = f.fields(structure, object)
	}
	return composite(f.ValueType(s), entries), err
}

func composite(typeName string, entries []string) string {
	if line := strings.Join(entries, ", "); len(line) < 80 && !strings.Contains(line, "\n") {
		return typeName + "{" + line + "}"
	}
	return typeName + "{\n" + strings.Join(entries, ",\n") + ",\n}"
}

func hasUnknown(structure *model.Schema, object jsonval.Object) bool {
	for name := range object {
		if structure.Property(name) == nil {
			return true
		}
	}
	return false
}

// element is Literal without the type that Go lets an element leave out.
func (f *File) element(s *model.Schema, value any) (string, error) {
	literal, err := f.Literal(s, value)
	if rest, ok := strings.CutPrefix(strings.TrimPrefix(literal, "&"), f.ValueType(s)+"{"); ok {
		return "{" + rest, err
	}
	return literal, err
}

func (f *File) items(elem *model.Schema, items []any) (entries []string, err error) {
	for _, item := range items {
		literal, err := f.element(elem, item)
		if err != nil {
			return nil, err
		}
		entries = append(entries, literal)
	}
	return entries, nil
}

func (f *File) entries(elem *model.Schema, object jsonval.Object) (entries []string, err error) {
	for _, key := range jsonval.Keys(object) {
		literal, err := f.element(elem, object[key])
		if err != nil {
			return nil, err
		}
		entries = append(entries, Quote(key)+": "+literal)
	}
	return entries, nil
}

func (f *File) fields(structure *model.Schema, object jsonval.Object) (entries []string, err error) {
	for _, field := range structure.Fields {
		value := object[field.Name]
		if field.Inline() {
			value = embeddedPart(field.Schema, object)
		}
		if value == nil {
			continue
		}
		literal, err := f.Literal(field.Schema, value)
		if err != nil {
			return nil, err
		}
		entries = append(entries, field.GoName+": "+literal)
	}
	return entries, nil
}

// embeddedPart returns the properties of an object that belong to an embedded struct, or nil.
func embeddedPart(embedded *model.Schema, object jsonval.Object) any {
	part := jsonval.Object{}
	for _, name := range embedded.PropertyNames() {
		if value, ok := object[name]; ok {
			part[name] = value
		}
	}
	if len(part) == 0 {
		return nil
	}
	return part
}

func (f *File) leafLiteral(s *model.Schema, basic string, value any) (string, error) {
	if name := f.constant(s, value); name != "" {
		return name, nil
	}
	if text, isText := value.(string); isText && basic == "[]byte" {
		if data, err := base64.StdEncoding.DecodeString(text); err == nil {
			return f.ValueType(s) + "(" + Quote(string(data)) + ")", nil
		}
	} else if literal, ok := Scalar(basic, value); ok {
		return literal, nil
	}
	return "", f.misfit(s, value)
}

// constant returns the name of the type's constant with a value, or "".
func (f *File) constant(s *model.Schema, value any) string {
	if named := s.GoNamed(); named != nil && !named.Package.External {
		for _, constant := range named.Constants {
			if jsonval.Equal(constant.Value, value) {
				return f.Name(named.Package.Location, constant.Name)
			}
		}
	}
	return ""
}

// Scalar prints a JSON scalar as an untyped constant, if the predeclared type holds it.
func Scalar(basic string, value any) (literal string, ok bool) {
	holder := model.Basics[basic]
	switch value := value.(type) {
	case string:
		return Quote(value), basic == "string"
	case bool:
		return strconv.FormatBool(value), basic == "bool"
	case int64:
		return strconv.FormatInt(value, 10), holder.Type == "number" || holder.Type == "integer" && holder.Holds(value)
	case float64:
		if holder.Type == "integer" && value == math.Trunc(value) && math.Abs(value) < 1<<63 {
			return Scalar(basic, int64(value))
		}
		return strconv.FormatFloat(value, 'g', -1, 64), basic == "float64" ||
			basic == "float32" && math.Abs(value) <= math.MaxFloat32
	}
	return "", false
}

// decoded leaves a value to the type's own JSON decoding.
func (f *File) decoded(s *model.Schema, value any) string {
	f.helpers[DecodeHelper] = true
	return fmt.Sprintf("%s[%s](%s)", DecodeHelper, f.ValueType(s), Quote(jsonval.Text(value)))
}

func (f *File) misfit(s *model.Schema, value any) error {
	return fmt.Errorf("the Go type %s cannot hold %s", f.ValueType(s), jsonval.Text(value))
}

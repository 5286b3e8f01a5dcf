package protobuf

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/model/wire"
)

// locals are the variables of the generated functions.
var locals = []string{"b", "c", "end", "field", "n", "r"}

// verb is one of the three things that generated code does with a value.
type verb string

const (
	size  verb = "Size"
	write verb = "Write"
	read  verb = "Read"
)

type goFile struct {
	// Name is that of the package, and Protobuf that under which it imports fixed/protobuf.
	Name, Protobuf string
	Kinds          []goKind
	Types          []goType
}

// goKind is a kind or its list. Message ends the names of its functions.
type goKind struct {
	Name, Message string
	// Item is set for a list.
	Item *goKind
	// HasSize is unset where a field has that name.
	HasSize bool
}

type goType struct {
	Name, Message string
	// Collection is set for a list or map, and Fields for a struct.
	Collection   *goCalls
	Fields       []goField
	KeepsUnknown bool
}

type goCalls struct{ Size, Write, Read string }

type goField struct {
	goCalls
	Number   int
	Property string
	// If is the condition under which the field is written, or empty.
	If string
	// Retyped lists the numbers that the property has with other encodings.
	Retyped string
}

// Backward lists the fields in the order in which they go into the buffer.
func (t goType) Backward() []goField {
	fields := slices.Clone(t.Fields)
	slices.Reverse(fields)
	return fields
}

// goCode prints the Go of one version.
type goCode struct {
	*version
	file     *gofile.File
	protobuf string
}

func (g goCode) data() goFile {
	data := goFile{Name: g.pkg.Name, Protobuf: g.protobuf}
	for _, kind := range g.pkg.Kinds {
		hasSize := !slices.ContainsFunc(kind.Type.Schema.Fields, func(f *model.Field) bool { return f.GoName == "Size" })
		item := goKind{Name: kind.Type.Name, Message: g.names[kind.Type], HasSize: hasSize}
		data.Kinds = append(data.Kinds, item, goKind{kind.ListName, identifier(kind.ListName), &item, true})
	}
	for _, value := range g.declared {
		t := goType{Name: g.file.Named(value.Type), Message: g.names[value.Type], KeepsUnknown: value.Type.KeepsUnknown}
		for _, f := range g.fields(value) {
			t.Fields = append(t.Fields, g.field(f))
		}
		if value.IsCollection() {
			value.Type = nil // The type's own functions must not call themselves.
			t.Collection = new(g.calls(value, "field", "in", "out"))
		}
		data.Types = append(data.Types, t)
	}
	return data
}

func (g goCode) field(f field) goField {
	in, out := "in", "out"
	var conditions []string
	for _, step := range append(slices.Clip(f.Via), f.Field.Field) {
		// Another package can embed an unexported struct, whose fields Go promotes.
		if !naming.IsExported(step.GoName) {
			continue
		}
		in, out = gofile.Select(in, step.GoName), gofile.Select(out, step.GoName)
		if step.Schema.Pointer {
			conditions = append(conditions, in+" != nil")
			in, out = gofile.Deref(in), fmt.Sprintf("*%s.Ensure(&%s)", g.protobuf, out)
		}
	}
	if condition := g.isSet(f.Field, in); condition != "" {
		conditions = append(conditions, condition)
	}
	var retyped []string
	for _, number := range slices.Sorted(slices.Values(g.numbersOf[f.Name])) {
		if number != f.number {
			retyped = append(retyped, strconv.Itoa(number))
		}
	}
	return goField{
		goCalls: g.calls(f.Value, strconv.Itoa(f.number), gofile.Address(in), gofile.Address(out)),
		Number:  f.number, Property: f.Name, If: strings.Join(conditions, " && "), Retyped: strings.Join(retyped, ", "),
	}
}

// isSet returns the condition under which JSON has a value for a field that is no pointer, or "" for always.
// Metadata is always written, as in Kubernetes.
func (g goCode) isSet(f wire.Field, in string) string {
	omitsEmpty := slices.Contains(f.JSONOptions, "omitempty")
	switch form := f.Value.Form; {
	case f.Schema.Pointer, f.Schema.GoID() == model.ObjectMeta:
		return ""
	case f.Schema.IsGoCollection() && omitsEmpty:
		return "len(" + in + ") > 0"
	case f.Schema.IsGoCollection():
		return in + " != nil"
	case !f.OmitsZero() && (form != wire.JSON || !omitsEmpty):
		return ""
	case form == wire.String:
		return in + ` != ""`
	case form == wire.Bool:
		return in
	case form == wire.Int, form == wire.Float:
		return in + " != 0"
	case form != wire.JSON && g.isComparable(f.Schema):
		return fmt.Sprintf("%s != (%s{})", in, g.file.Type(f.Schema))
	}
	return fmt.Sprintf("!%s.IsZero(&%s)", g.protobuf, in)
}

// isComparable reports whether Go's == surely works on a value.
func (g goCode) isComparable(s *model.Schema) bool {
	if s.Pointer || g.file.IsPlain(s) {
		return true
	}
	value := wire.Of(s)
	return value.Form == wire.Object && !value.Type.KeepsUnknown &&
		!slices.ContainsFunc(s.GoStructure().Fields, func(f *model.Field) bool { return !g.isComparable(f.Schema) })
}

// calls returns the three calls for a value. in and out are pointers to it.
func (g goCode) calls(value wire.Value, number, in, out string) goCalls {
	return goCalls{
		g.call(size, value, number+", "+in), g.call(write, value, "b, "+number+", "+in), g.call(read, value, "r, "+out),
	}
}

func (g goCode) call(v verb, value wire.Value, arguments string) string {
	if takesElement(value) {
		arguments += ", " + g.elementFunction(v, value.Element(), value.Element().Schema.Pointer)
	}
	return g.function(v, value) + "(" + arguments + ")"
}

// takesElement reports whether the value's functions take that of its elements as their last argument.
func takesElement(value wire.Value) bool { return value.IsCollection() && value.Type == nil }

func (g goCode) function(v verb, value wire.Value) string {
	if name, isDeclared := g.names[value.Type]; isDeclared {
		return "proto" + string(v) + name
	}
	if v == read && value.Form == wire.Message && !value.Type.Opaque {
		return g.protobuf + ".ReadAndFill"
	}
	return g.protobuf + "." + string(v) + string(value.Form)
}

// elementFunction returns the function for an element of a list or map: a name, or else a function literal.
func (g goCode) elementFunction(v verb, element wire.Value, byPointer bool) string {
	if !byPointer && !takesElement(element) {
		return g.function(v, element)
	}
	header, arguments := "func(field int, in *%[2]s) int {\nreturn ", "field, in"
	switch v {
	case write:
		header, arguments = "func(b %[1]s.Buffer, field int, in *%[2]s) %[1]s.Buffer {\nreturn ", "b, field, in"
	case read:
		header, arguments = "func(r *%[1]s.Reader, out *%[2]s) {\n", "r, out"
	}
	goType := g.file.ValueType(element.Schema)
	if !byPointer {
		return fmt.Sprintf(header, g.protobuf, goType) + g.call(v, element, arguments) + "\n}"
	}
	return fmt.Sprintf(header, g.protobuf, "*"+goType) +
		fmt.Sprintf("%s.%sPointer(%s, %s)\n}", g.protobuf, v, arguments, g.elementFunction(v, element, false))
}

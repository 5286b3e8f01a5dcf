package protobuf

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// SizeJSON returns the size of a bytes field that holds a value as JSON. WriteJSON reports a value that has no JSON.
func SizeJSON[T any](field int, in *T) int {
	data, _ := marshalJSON(in)
	return SizeBytes(field, &data)
}

// WriteJSON writes a value as JSON in a bytes field.
func WriteJSON[T any](b Buffer, field int, in *T) Buffer {
	data, err := marshalJSON(in)
	check(err)
	return WriteBytes(b, field, &data)
}

// ReadJSON reads a bytes field that holds JSON.
func ReadJSON[T any](r *Reader, out *T) { r.fail(utiljson.Unmarshal(r.bytes(delimitedType), out)) }

func marshalJSON(in any) ([]byte, error) {
	if raw, ok := in.(*runtime.RawExtension); ok && json.Valid(raw.Raw) {
		return raw.Raw, nil
	}
	return json.Marshal(in)
}

// Message is a type of Kubernetes that has its own protobuf code.
type Message interface {
	Size() int
	MarshalToSizedBuffer(data []byte) (int, error)
	Unmarshal(data []byte) error
}

// SizeMessage returns the size of a field that has a type of Kubernetes.
func SizeMessage[M Message](field int, in M) int { return SizeField(field, in.Size()) }

// WriteMessage writes a field that has a type of Kubernetes.
func WriteMessage[M Message](b Buffer, field int, in M) Buffer {
	n, err := in.MarshalToSizedBuffer(b)
	check(err)
	return b[:len(b)-n].Field(field, len(b))
}

// ReadMessage reads a field that has a type of Kubernetes.
func ReadMessage[M Message](r *Reader, out M) { r.fail(out.Unmarshal(r.bytes(delimitedType))) }

// ReadAndFill is ReadMessage for a type that may hold lists and maps. It restores the empty ones.
func ReadAndFill[M Message](r *Reader, out M) {
	ReadMessage(r, out)
	pointer := reflect.ValueOf(out)
	fill, known := fillers.Load(pointer.Type())
	if !known {
		fill, _ = fillers.LoadOrStore(pointer.Type(), fillerFor(pointer.Type(), nil))
	}
	if fill, _ := fill.(filler); fill != nil {
		fill(pointer)
	}
}

// filler makes the nil lists and maps inside a value empty, where JSON does not omit them. Kubernetes' own code reads
// an empty list as nil, which would turn a valid `containers: []` into an invalid `containers: null`.
type filler func(reflect.Value)

// fillers has the filler of each type that has been read.
var fillers sync.Map

// fillerFor returns nil for a type with nothing to fill. around has the types that lead to t.
func fillerFor(t reflect.Type, around []reflect.Type) filler {
	if slices.Contains(around, t) {
		return nil
	}
	around = append(around, t)
	if t.Kind() == reflect.Struct {
		return structFiller(t, around)
	}
	if t.Kind() != reflect.Pointer && t.Kind() != reflect.Slice {
		return nil
	}
	fill := fillerFor(t.Elem(), around)
	if fill == nil {
		return nil
	}
	return func(v reflect.Value) {
		if v.Kind() == reflect.Slice {
			for i := range v.Len() {
				fill(v.Index(i))
			}
		} else if !v.IsNil() {
			fill(v.Elem())
		}
	}
}

func structFiller(t reflect.Type, around []reflect.Type) filler {
	var steps []filler
	for i := range t.NumField() {
		field := t.Field(i)
		tag, isTagged := field.Tag.Lookup("json")
		if !isTagged || tag == "-" {
			continue
		}
		if fill := fillerFor(field.Type, around); fill != nil {
			steps = append(steps, func(v reflect.Value) { fill(v.Field(i)) })
		}
		if kind := field.Type.Kind(); (kind == reflect.Slice || kind == reflect.Map) && !strings.Contains(tag, ",omit") {
			steps = append(steps, func(v reflect.Value) { makeEmpty(v.Field(i)) })
		}
	}
	if steps == nil {
		return nil
	}
	return func(v reflect.Value) {
		for _, step := range steps {
			step(v)
		}
	}
}

func makeEmpty(v reflect.Value) {
	switch {
	case !v.IsNil():
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
	default:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	}
}

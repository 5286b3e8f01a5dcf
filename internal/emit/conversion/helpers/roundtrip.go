package helpers

import (
	"encoding/json"
	rand "math/rand/v2"
	"reflect"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// sampleValues are JSON values for strings, and for types that decode themselves. If a hook of yours rejects
// all of them, append what it accepts from an init function in a test file of your own.
var sampleValues = []string{
	`""`, `"a"`, `"b"`, `"0"`, `"7"`, `"true"`, `"1Gi"`, `"30s"`, `"host:80"`, `"a<b \"é\""`, `"2030-01-02T03:04:05Z"`,
	`"2030-01-02T03:04:05.000006Z"`, `0`, `7`, `{"key":[1,"a"]}`,
}

// zzRoundTrip tests two conversions. If they call hooks, it skips the objects that those reject.
func zzRoundTrip[A, B any](forward func(*A, *B) error, back func(*B, *A) error, hooked bool) func(*testing.T) {
	const wanted, attempts = 100, 5000
	return func(t *testing.T) {
		var lastErr error
		converted := 0
		for seed := uint64(0); seed < attempts && converted < wanted; seed++ {
			original, between, returned := zzRandomObject[A](t, seed), new(B), new(A)
			before := zzMustEncode(t, original)
			lastErr = forward(original, between)
			if lastErr != nil && hooked {
				continue
			}
			if lastErr != nil {
				t.Fatalf("seed %d: %v\n%s", seed, lastErr, before)
			}
			converted++
			sent := zzMustEncode(t, between)
			zzOverwrite(reflect.ValueOf(between))
			if after := zzMustEncode(t, original); after != before {
				t.Fatalf("seed %d: the source changed, or shares memory with the result\nbefore %s\nafter  %s",
					seed, before, after)
			}
			if err := back(zzMustDecode[B](t, sent), returned); err != nil {
				t.Fatalf("seed %d: on the way back: %v\n%s", seed, err, sent)
			}
			if after := zzMustEncode(t, returned); after != before {
				t.Fatalf("seed %d: the object changed\nbefore  %s\nbetween %s\nafter   %s", seed, before, sent, after)
			}
		}
		if converted == 0 {
			t.Skipf("the hooks reject every random object, so add to sampleValues; the last error was: %v", lastErr)
		}
	}
}

func zzMustEncode(t *testing.T, object any) string {
	t.Helper()
	text, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func zzMustDecode[T any](t *testing.T, text string) *T {
	t.Helper()
	object := new(T)
	if err := json.Unmarshal([]byte(text), object); err != nil {
		t.Fatal(err)
	}
	return object
}

// zzRandomObject returns an object as a webhook gets it: decoded from JSON.
func zzRandomObject[T any](t *testing.T, seed uint64) *T {
	object := new(T)
	f := &zzFiller{Rand: rand.New(rand.NewPCG(seed, 1)), budget: 400}
	f.density = 0.2 + 0.7*f.Float64()
	root := reflect.ValueOf(object).Elem()
	f.fillFields(root, 0)
	root.FieldByName("TypeMeta").SetZero()
	meta := metav1.ObjectMeta{Name: "example", Labels: map[string]string{"a": "b"}}
	if seed%2 == 0 {
		meta.Annotations = map[string]string{"c": "d"}
	}
	root.FieldByName("ObjectMeta").Set(reflect.ValueOf(meta))
	return zzMustDecode[T](t, zzMustEncode(t, object))
}

// zzFiller favours what conversions get wrong: nil, empty and zero values, and repeated keys.
type zzFiller struct {
	*rand.Rand
	density float64
	// budget bounds the number of pointers, lists and maps in an object.
	budget int
}

func (f *zzFiller) fill(value reflect.Value, depth int) {
	const maxDepth = 12
	switch kind := value.Kind(); {
	case zzDecodesItself(value) || kind == reflect.String:
		f.fillFromSamples(value)
	case kind == reflect.Struct:
		f.fillFields(value, depth)
	case f.Float64() > f.density:
	case kind == reflect.Bool:
		value.SetBool(true)
	case value.CanInt(), value.CanUint(), value.CanFloat():
		value.Set(reflect.ValueOf(f.IntN(100)).Convert(value.Type()))
	case depth < maxDepth && f.budget > 0:
		f.budget--
		f.fillReference(value, depth+1)
	}
}

func (f *zzFiller) fillFields(value reflect.Value, depth int) {
	for _, i := range f.Perm(value.NumField()) {
		field := value.Field(i)
		if field.CanSet() && field.Type() != reflect.TypeFor[metav1.ObjectMeta]() {
			f.fill(field, depth)
		}
	}
	// A field that the struct declares is never among its unknown ones.
	if unknown, ok := value.Type().FieldByName("UnknownFields"); ok && unknown.Type.Kind() == reflect.Map {
		if fields, err := value.FieldByIndexErr(unknown.Index); err == nil && fields.CanSet() && !fields.IsNil() {
			for _, declared := range reflect.VisibleFields(value.Type()) {
				name, _, _ := strings.Cut(declared.Tag.Get("json"), ",")
				fields.SetMapIndex(reflect.ValueOf(name).Convert(unknown.Type.Key()), reflect.Value{})
			}
		}
	}
}

func (f *zzFiller) fillReference(value reflect.Value, depth int) {
	size := f.IntN(4)
	switch value.Kind() {
	case reflect.Pointer:
		value.Set(reflect.New(value.Type().Elem()))
		f.fill(value.Elem(), depth)
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), size, size))
		for i := range size {
			f.fill(value.Index(i), depth)
		}
	case reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
		for range size {
			key, element := reflect.New(value.Type().Key()).Elem(), reflect.New(value.Type().Elem()).Elem()
			f.fill(key, depth)
			f.fill(element, depth)
			value.SetMapIndex(key, element)
		}
	}
}

func (f *zzFiller) fillFromSamples(value reflect.Value) {
	for _, i := range f.Perm(len(sampleValues)) {
		sample := reflect.New(value.Type())
		if json.Unmarshal([]byte(sampleValues[i]), sample.Interface()) == nil {
			value.Set(sample.Elem())
			return
		}
	}
}

// zzDecodesItself reports whether a value has a JSON form that its fields do not show, as a time has.
func zzDecodesItself(value reflect.Value) bool {
	if _, ok := value.Addr().Interface().(json.Unmarshaler); !ok || value.Kind() != reflect.Struct {
		return ok
	}
	for i := range value.NumField() {
		if tag := value.Type().Field(i).Tag.Get("json"); tag != "" && tag != "-" {
			return false
		}
	}
	return true
}

// zzOverwrite zeroes all the memory that a value refers to.
func zzOverwrite(value reflect.Value) {
	switch value.Kind() {
	case reflect.Pointer:
		// Unexported pointers, such as that to a time zone, may be shared.
		if !value.IsNil() && value.CanInterface() {
			zzOverwrite(value.Elem())
		}
	case reflect.Struct:
		for i := range value.NumField() {
			zzOverwrite(value.Field(i))
		}
	case reflect.Slice:
		for i := range value.Len() {
			zzOverwrite(value.Index(i))
		}
	case reflect.Map:
		if value.CanInterface() {
			for _, key := range value.MapKeys() {
				zzOverwrite(value.MapIndex(key))
			}
			value.Clear()
		}
	}
	if value.CanSet() {
		value.SetZero()
	}
}

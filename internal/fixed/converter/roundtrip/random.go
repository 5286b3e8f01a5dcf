package roundtrip

import (
	"encoding/json"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/randfill"
)

// randomizer makes objects that favour what conversions get wrong: nil, empty and zero values, and repeated keys.
type randomizer struct {
	example runtime.Object
	samples []string
	// fillers has a function for each type that randfill would not fill as wanted.
	fillers   []any
	seen      map[reflect.Type]bool
	nilChance float64
}

func newRandomizer(example runtime.Object, samples []string) *randomizer {
	r := &randomizer{example: example, samples: samples, seen: map[reflect.Type]bool{}}
	r.addFillers(reflect.TypeOf(example))
	r.fillers = append(r.fillers, func(*metav1.TypeMeta, randfill.Continue) {},
		func(metadata *metav1.ObjectMeta, c randfill.Continue) {
			metadata.Name, metadata.Labels = "example", map[string]string{"a": "b"}
			if c.Bool() {
				metadata.Annotations = map[string]string{"c": "d"}
			}
		})
	return r
}

// object returns one as a client gets it, decoded from JSON. It is nil if its JSON does not decode.
func (r *randomizer) object(seed int64) runtime.Object {
	filled, decoded := r.example.DeepCopyObject(), r.example.DeepCopyObject()
	r.nilChance = 0.1 + float64(seed%7)/10
	randfill.NewWithSeed(seed).NilChance(r.nilChance).NumElements(0, 3).MaxDepth(16).Funcs(r.fillers...).Fill(filled)
	if text, err := json.Marshal(filled); err != nil || utiljson.Unmarshal(text, decoded) != nil {
		return nil
	}
	return decoded
}

func (r *randomizer) addFillers(t reflect.Type) {
	if r.seen[t] {
		return
	}
	r.seen[t] = true
	switch kind := t.Kind(); {
	case decodesItself(t) || kind == reflect.String || kind >= reflect.Bool && kind <= reflect.Float64:
		r.addFiller(t, r.fillFromSamples)
	case kind == reflect.Interface || kind == reflect.Func || kind == reflect.Chan:
		r.addFiller(t, func(reflect.Value, randfill.Continue) {})
	case kind == reflect.Pointer:
		r.addFiller(t, r.fillPointer)
		r.addFillers(t.Elem())
	case kind == reflect.Struct:
		for i := range t.NumField() {
			r.addFillers(t.Field(i).Type)
		}
	case kind == reflect.Map:
		r.addFillers(t.Key())
		r.addFillers(t.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		r.addFillers(t.Elem())
	}
}

// addFiller gives a function the signature by which randfill finds it for a type.
func (r *randomizer) addFiller(t reflect.Type, fill func(reflect.Value, randfill.Continue)) {
	signature := reflect.FuncOf([]reflect.Type{reflect.PointerTo(t), reflect.TypeFor[randfill.Continue]()}, nil, false)
	r.fillers = append(r.fillers, reflect.MakeFunc(signature, func(arguments []reflect.Value) []reflect.Value {
		fill(arguments[0].Elem(), arguments[1].Interface().(randfill.Continue))
		return nil
	}).Interface())
}

// fillPointer is needed because randfill never leaves a pointer nil if it has a function for the pointer's element.
func (r *randomizer) fillPointer(pointer reflect.Value, c randfill.Continue) {
	if c.Float64() >= r.nilChance {
		pointer.Set(reflect.New(pointer.Type().Elem()))
		c.Fill(pointer.Interface())
	}
}

// fillFromSamples gives a value a random one of the samples that its type can decode.
func (r *randomizer) fillFromSamples(value reflect.Value, c randfill.Continue) {
	for _, i := range c.Perm(len(r.samples)) {
		if sample := reflect.New(value.Type()); json.Unmarshal([]byte(r.samples[i]), sample.Interface()) == nil {
			value.Set(sample.Elem())
			return
		}
	}
}

// decodesItself reports whether a type has a JSON form that its fields do not show, as a time has.
func decodesItself(t reflect.Type) bool {
	if !reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return false
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if tag := t.Field(i).Tag.Get("json"); tag != "" && tag != "-" {
			return false
		}
	}
	return true
}

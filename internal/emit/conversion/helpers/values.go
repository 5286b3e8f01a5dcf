package helpers

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
)

func zzPointerTo[T any](value T) *T { return &value }

func zzClonePointer[T any](pointer *T) *T {
	if pointer == nil {
		return nil
	}
	return zzPointerTo(*pointer)
}

func zzValueOr[T any](pointer *T, fallback T) T {
	if pointer == nil {
		return fallback
	}
	return *pointer
}

// zzEnsure sets a nil pointer to a new zero value.
func zzEnsure[T any](pointer **T) {
	if *pointer == nil {
		*pointer = new(T)
	}
}

// zzSameJSON reports whether the API server would see two values as one.
func zzSameJSON[T any](a, b T) bool {
	first, err := json.Marshal(&a)
	if err != nil {
		return false
	}
	second, err := json.Marshal(&b)
	return err == nil && bytes.Equal(first, second)
}

func zzIsZero[T any](value T) bool {
	var zero T
	return zzSameJSON(value, zero)
}

// zzComputed is stashed where a hook would not give a value back. It applies while the hook still gives Computed;
// any other result means that the object was edited.
type zzComputed[T any] struct {
	Actual   T `json:"actual"`
	Computed T `json:"computed"`
}

// zzCompute returns the value that a hook gives a field of the target, or the stashed one if nothing was edited.
func zzCompute[In, Out any](at zzPlace, name string, hook func(In) (Out, error), in In) Out {
	value, err := hook(in)
	at.stash.fail(zzJoin(at.from, name), err)
	if kept := zzRestore[*zzComputed[Out]](at, name); kept != nil && zzSameJSON(kept.Computed, value) {
		return kept.Actual
	}
	return value
}

// zzSaveUnlessComputed stashes a field of the source if its hook would give another value on the way back.
func zzSaveUnlessComputed[Out, In any](at zzPlace, name string, hook func(Out) (In, error), out Out, actual In) {
	if at.stash.err != nil {
		return
	}
	value, err := hook(out)
	at.stash.fail(zzJoin(at.from, name), err)
	if !zzSameJSON(value, actual) {
		zzSave(at, name, zzComputed[In]{Actual: actual, Computed: value})
	}
}

// zzConvertByHook converts a field that changes its type. Nothing is lost, even if the hooks lose something.
func zzConvertByHook[In, Out any](at zzPlace, in In, forward func(In) (Out, error), back func(Out) (In, error)) Out {
	out := zzCompute(at, "", forward, in)
	zzSaveUnlessComputed(at, "", back, out, in)
	return out
}

// zzConvertUnknownFields copies the unknown fields of a struct, and stashes those whose names the target declares.
func zzConvertUnknownFields(
	at zzPlace, in map[string]runtime.RawExtension, declared ...string,
) map[string]runtime.RawExtension {
	out, lost := map[string]runtime.RawExtension{}, map[string]runtime.RawExtension{}
	maps.Copy(out, zzRestore[map[string]runtime.RawExtension](at, ""))
	for name, value := range in {
		if slices.Contains(declared, name) {
			lost[name] = value
		} else {
			out[name] = *value.DeepCopy()
		}
	}
	if len(lost) > 0 {
		zzSave(at, "", lost)
	}
	if len(out) == 0 {
		return nil
	}
	return out
}

package converter

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
)

// Hook calls a function of the user's with the Go value of some JSON.
type Hook interface {
	Call(in any) (out any, err error)
}

// Func makes a Hook of a function.
func Func[In, Out any](function func(In) (Out, error)) Hook { return hookFunc[In, Out](function) }

type hookFunc[In, Out any] func(In) (Out, error)

func (h hookFunc[In, Out]) Call(value any) (result any, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("the hook panicked: %v", failure)
		}
	}()
	var in In
	if err := recode(value, &in); err != nil {
		return nil, err
	}
	out, err := h(in)
	if err != nil {
		return nil, err
	}
	err = recode(&out, &result)
	return result, err
}

// Hooks converts a value whose type changes, with the user's two functions.
type Hooks struct{ FromBefore, FromAfter Hook }

func (h Hooks) convert(at place, value any) any {
	hooks := [2]Hook{h.FromBefore, h.FromAfter}
	return retype(at, value, func(from Side, value any) (any, error) { return hooks[from].Call(value) })
}

func isHooks(value Value) bool {
	_, isHooks := value.(Hooks)
	return isHooks
}

// isRetyped reports whether a value has another type, or other values, in the other version.
func isRetyped(value Value) bool {
	switch value.(type) {
	case nil, Struct, List, Map:
		return false
	}
	return true
}

// The keys of what is saved for a value that a function would not give back. The actual value applies while the
// function still gives the computed one, since any other result means that the object was edited.
const (
	actualKey   = "actual"
	computedKey = "computed"
)

// retype converts a value with a function. Nothing is lost, even if the function loses something or fails.
func retype(at place, value any, function func(from Side, value any) (any, error)) any {
	call := func(from Side, value any) any {
		if value == absent {
			return absent
		}
		result, err := function(from, value)
		if err != nil {
			at.fail(err)
			return absent
		}
		return result
	}
	result := at.restoreActual(call(at.step.from, value))
	if value != absent {
		at.saveActual(value, call(at.step.from.other(), result))
	}
	return result
}

// restoreActual returns the value that was saved beside a computed one, or else the computed one.
func (at place) restoreActual(computed any) any {
	kept, _ := at.restore().(map[string]any)
	if actual := fieldOf(kept, actualKey); actual != absent && equal(fieldOf(kept, computedKey), computed) {
		return actual
	}
	return computed
}

// saveActual saves a value unless the way back computes it.
func (at place) saveActual(actual, computed any) {
	if equal(actual, computed) {
		return
	}
	pair := map[string]any{actualKey: actual}
	if computed != absent {
		pair[computedKey] = runtime.DeepCopyJSONValue(computed)
	}
	at.save(pair)
}

// compute calls the hooks for the target's computed fields, while the object still has the form of the source.
func (s *structStep) compute() {
	for _, f := range s.targets {
		if f.Compute == nil {
			continue
		}
		value := s.at(f).restoreActual(s.computed(f))
		if value == nil || f.zeroTo.matches(value) {
			value = absent
		}
		s.fields[f.index].value = value
	}
}

// computed returns what a field's hook makes of the object as it is now.
func (s *structStep) computed(f *fieldPlan) any {
	value, err := f.Compute.Call(s.object)
	if err != nil {
		s.at(f).fail(err)
		return absent
	}
	return value
}

// saveComputed saves a field of the source if its hook would give another value on the way back.
func (s *structStep) saveComputed(f *fieldPlan, state *fieldState) {
	actual := state.value
	if actual == absent {
		actual = decode(f.zeroFrom.JSON)
	}
	if state.hadAnchor {
		s.at(f).saveActual(actual, s.computed(f))
		state.carried = state.value != absent && !state.wasZero
	}
}

package e2e

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// replacements are the values that a mutation puts in.
var replacements = []any{
	nil, true, "", "x", "Safe", "Not Valid!", "kube-system", "10Gi", "1h", strings.Repeat("long", 80),
	int64(0), int64(-1), int64(2), int64(70000), int64(math.MaxInt32 + 1), 0.5, 1e30,
	[]any{}, []any{"a", "a"}, []any{nil}, map[string]any{}, map[string]any{"a": "b"},
}

// slot is a place in an object that a mutation can change.
type slot struct {
	value  any
	set    func(any)
	remove func()
}

func slots(value any) []slot {
	var all []slot
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, slot{value[key], func(other any) { value[key] = other }, func() { delete(value, key) }})
			all = append(all, slots(value[key])...)
		}
	case []any:
		for i := range value {
			all = append(all, slot{value[i], func(other any) { value[i] = other }, func() { value[i] = value[0] }})
			all = append(all, slots(value[i])...)
		}
	}
	return all
}

// mutate returns a copy of an object with one or two changes. Its apiVersion and kind stay.
func mutate(object *unstructured.Unstructured, rng *rand.Rand) *unstructured.Unstructured {
	changed := object.DeepCopy()
	for range 1 + rng.IntN(2) {
		if all := slots(changed.Object); len(all) > 0 {
			all[rng.IntN(len(all))].change(all, rng)
		}
	}
	changed.SetGroupVersionKind(object.GroupVersionKind())
	return changed
}

func (s slot) change(all []slot, rng *rand.Rand) {
	switch rng.IntN(5) {
	case 0:
		s.remove()
	case 1:
		s.set(runtime.DeepCopyJSONValue(replacements[rng.IntN(len(replacements))]))
	case 2:
		s.set(runtime.DeepCopyJSONValue(all[rng.IntN(len(all))].value))
	default:
		s.nudge(rng)
	}
}

// nudge keeps the type, so that the change gets as far as the limits and the rules.
func (s slot) nudge(rng *rand.Rand) {
	switch value := s.value.(type) {
	case map[string]any:
		value["added"] = "x"
	case []any:
		s.set(slices.Concat(value, runtime.DeepCopyJSONValue(value[:min(1, len(value))]).([]any)))
	case string:
		s.set(value + []string{"x", "1", "/.."}[rng.IntN(3)])
	case int64:
		s.set(value + rng.Int64N(7) - 3)
	case bool:
		s.set(!value)
	}
}

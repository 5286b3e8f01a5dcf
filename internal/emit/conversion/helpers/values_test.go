package helpers

import (
	"errors"
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func TestPointers(t *testing.T) {
	var pointer *int
	expect(t, "clone of nil", zzClonePointer(pointer), nil)
	expect(t, "fallback", zzValueOr(pointer, 7), 7)
	zzEnsure(&pointer)
	*pointer = 3
	zzEnsure(&pointer)
	clone := zzClonePointer(pointer)
	expect(t, "clone", zzValueOr(clone, 7), 3)
	expect(t, "clone shares memory", clone == pointer, false)
	expect(t, "zero time", zzIsZero(metav1.Time{}), true)
	expect(t, "empty list", zzIsZero([]int{}), false)
}

func toSeconds(millis int) (int, error) { return millis / 1000, nil }

func toMillis(seconds int) (int, error) { return seconds * 1000, nil }

func TestWhatAHookLosesComesBackUnlessEdited(t *testing.T) {
	for seconds, want := range map[int]int{1: 1500, 2: 2000} {
		meta := &metav1.ObjectMeta{}
		convert(t, meta, "v2", "v1", func(at zzPlace) {
			expect(t, "seconds", zzConvertByHook(at.field("wait"), 1500, toSeconds, toMillis), 1)
		})
		convert(t, meta, "v1", "v2", func(at zzPlace) {
			expect(t, "millis", zzConvertByHook(at.field("wait"), seconds, toMillis, toSeconds), want)
		})
	}
}

func TestAHooksErrorNamesTheField(t *testing.T) {
	data := &zzStash{}
	reject := func(int) (int, error) { return 0, errors.New("too long") }
	zzConvertByHook(data.step("v2", "v1").field("spec.wait"), 1, reject, toMillis)
	expect(t, "error", fmt.Sprint(data.write(&metav1.ObjectMeta{})), "spec.wait: too long")
}

func TestUnknownFieldsThatTheTargetDeclaresAreStashed(t *testing.T) {
	meta := &metav1.ObjectMeta{}
	fields := map[string]runtime.RawExtension{"a": {Raw: []byte("1")}, "b": {Raw: []byte("2")}}
	convert(t, meta, "v1", "v2", func(at zzPlace) { fields = zzConvertUnknownFields(at.field("*"), fields, "b") })
	expect(t, "in v2", zzMustEncode(t, fields), `{"a":1}`)
	convert(t, meta, "v2", "v1", func(at zzPlace) { fields = zzConvertUnknownFields(at.field("*"), fields) })
	expect(t, "back in v1", zzMustEncode(t, fields), `{"a":1,"b":2}`)
}

func TestTypeMetaIsSetOnlyIfOneSideHasIt(t *testing.T) {
	empty, old := metav1.TypeMeta{}, metav1.TypeMeta{APIVersion: "a/v1"}
	want := metav1.TypeMeta{APIVersion: "a/v2", Kind: "K"}
	expect(t, "neither", zzRetype(empty, empty, "a/v2", "K"), empty)
	expect(t, "source", zzRetype(old, empty, "a/v2", "K"), want)
	expect(t, "target", zzRetype(empty, old, "a/v2", "K"), want)
}

func TestConvertItems(t *testing.T) {
	double := func(in, out *int) error {
		if *in < 0 {
			return errors.New("negative")
		}
		*out = 2 * *in
		return nil
	}
	for want, in := range map[string][]int{"null <nil>": nil, "[] <nil>": {}, "[2,4] <nil>": {1, 2},
		"null negative": {-1}} {
		out, err := zzConvertItems(in, double)
		expect(t, "items", fmt.Sprintf("%s %v", zzMustEncode(t, out), err), want)
	}
}

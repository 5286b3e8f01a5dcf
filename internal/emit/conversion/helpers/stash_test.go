package helpers

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// convert runs one step on an object's metadata, as a generated function does.
func convert(t *testing.T, meta *metav1.ObjectMeta, from, to string, step func(at zzPlace)) {
	t.Helper()
	data := zzReadStash(meta)
	step(data.step(from, to))
	if err := data.write(meta); err != nil {
		t.Fatal(err)
	}
}

func annotated(text string) *metav1.ObjectMeta {
	return &metav1.ObjectMeta{Annotations: map[string]string{Annotation: text}}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestStashedValuesComeBack(t *testing.T) {
	meta := &metav1.ObjectMeta{}
	convert(t, meta, "v2", "v1", func(at zzPlace) {
		zzSave(at.moved("spec.tls", "spec.security"), "mode", "a<b")
		at.notePresent("spec.volume")
		at.noteAbsent("spec.size")
	})
	expect(t, "annotation", meta.Annotations[Annotation],
		`{"version":1,"lost":{"v2>v1":{"spec.size?":false,"spec.tls.mode":"a<b","spec.volume?":true}}}`)
	convert(t, meta, "v1", "v2", func(at zzPlace) {
		expect(t, "mode", zzRestore[string](at.moved("spec.security", "spec.tls"), "mode"), "a<b")
		expect(t, "volume was present", at.wasPresent("spec.volume"), true)
		expect(t, "size was absent", at.wasAbsent("spec.size"), true)
		expect(t, "a field without a note", at.wasPresent("spec.other") || at.wasAbsent("spec.other"), false)
	})
	expect(t, "annotations are gone", meta.Annotations == nil, true)
}

func TestABadAnnotationIsDropped(t *testing.T) {
	for _, text := range []string{
		"", "{", "[]", "null", `{"version":2,"lost":{"v2>v1":{"a":7}}}`, `{"version":1,"lost":{"v2>v1":{"a":"7"}}}`,
	} {
		meta := annotated(text)
		convert(t, meta, "v1", "v2", func(at zzPlace) { expect(t, text, zzRestore[int](at, "a"), 0) })
		expect(t, "annotations after "+text, len(meta.Annotations), 0)
	}
}

func TestOtherStepsArePassedOn(t *testing.T) {
	const text = `{"version":1,"lost":{"v4>v3":{"a":9007199254740993}}}`
	meta := annotated(text)
	convert(t, meta, "v1", "v2", func(zzPlace) {})
	expect(t, "annotation", meta.Annotations[Annotation], text)
}

func TestTooLargeAStashFails(t *testing.T) {
	meta := &metav1.ObjectMeta{}
	data := zzReadStash(meta)
	zzSave(data.step("v2", "v1"), "a", strings.Repeat("x", 256<<10))
	if err := data.write(meta); err == nil || !strings.Contains(err.Error(), "bytes in the annotation") {
		t.Errorf("got %v, want an error with the size", err)
	}
}

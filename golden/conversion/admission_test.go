package conversion

import (
	"bytes"
	"encoding/json"
	"net/http"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	stores "github.com/kindsmith/kindsmith/golden/cases/conversions/api/install"
	tasks "github.com/kindsmith/kindsmith/golden/cases/versions/api/install"
)

func admissionOf(tb testing.TB, object, old *unstructured.Unstructured) []byte {
	tb.Helper()
	request := &admissionv1.AdmissionRequest{UID: "1", Object: runtime.RawExtension{Object: object}}
	if old != nil {
		request.OldObject.Object = old
	}
	text, err := json.Marshal(admissionv1.AdmissionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "admission.k8s.io/v1", Kind: "AdmissionReview"}, Request: request,
	})
	must(tb, err)
	return text
}

func admit(tb testing.TB, handler http.Handler, review []byte) *admissionv1.AdmissionResponse {
	tb.Helper()
	var answer admissionv1.AdmissionReview
	must(tb, json.Unmarshal(post(handler, bytes.NewReader(review)).Body.Bytes(), &answer))
	return answer.Response
}

func TestAValueThatAHookRejectsCannotBeWrittenAndCanBeRead(t *testing.T) {
	handler := stores.ConversionHandler()
	stored := object(t, store, "v1", "spec: {replicas: 1, timeout: 999999h}")
	const want = `Store.stores.example.com "example" is invalid: spec.timeout: Forbidden: ` +
		"cannot be converted from v1 to v1alpha1: 999999h0m0s is too long"
	if answer := admit(t, handler, admissionOf(t, stored, nil)); answer.Allowed || answer.Result.Message != want {
		t.Errorf("got %+v", answer)
	}
	old := through(t, handler, stored, "v1alpha1")
	expectSpec(t, old, `{replicas: 1, class: ""}`)
	expectSpec(t, through(t, handler, old, "v1"), "{replicas: 1, timeout: 999999h}")
}

// BenchmarkAdmission times one review of an update through the oldest version. A write takes two such reviews.
func BenchmarkAdmission(b *testing.B) {
	handler, old := tasks.ConversionHandler(), convert(b, object(b, task, "v1", fullTask), "v1alpha1")
	edited := old.DeepCopy()
	must(b, unstructured.SetNestedField(edited.Object, "shop:1.3", "spec", "image"))
	review := admissionOf(b, edited, old)
	if answer := admit(b, handler, review); !answer.Allowed || answer.Patch != nil {
		b.Fatalf("got %+v", answer)
	}
	for b.Loop() {
		post(handler, bytes.NewReader(review))
	}
}

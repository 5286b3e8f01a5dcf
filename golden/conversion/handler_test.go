package conversion

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/install"
	pipes "github.com/kindsmith/kindsmith/golden/cases/moves/api/install"
	retired "github.com/kindsmith/kindsmith/golden/cases/retired/api/install"
	tasks "github.com/kindsmith/kindsmith/golden/cases/versions/api/install"
)

func parse(tb testing.TB, apiVersion, kind, fields string) *unstructured.Unstructured {
	tb.Helper()
	object := &unstructured.Unstructured{}
	must(tb, yaml.Unmarshal(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, %s}", apiVersion, kind, fields), &object.Object))
	return object
}

func reviewOf(tb testing.TB, version string, objects ...*unstructured.Unstructured) []byte {
	tb.Helper()
	request := &apiextensionsv1.ConversionRequest{UID: "1",
		DesiredAPIVersion: objects[0].GroupVersionKind().Group + "/" + version}
	for _, object := range objects {
		request.Objects = append(request.Objects, runtime.RawExtension{Object: object})
	}
	text, err := json.Marshal(apiextensionsv1.ConversionReview{
		TypeMeta: metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "ConversionReview"}, Request: request,
	})
	must(tb, err)
	return text
}

func post(handler http.Handler, body io.Reader) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, httptest.NewRequest(http.MethodPost, "/convert", body))
	return answer
}

func through(
	t *testing.T, handler http.Handler, object *unstructured.Unstructured, version string,
) *unstructured.Unstructured {
	t.Helper()
	var review apiextensionsv1.ConversionReview
	must(t, json.Unmarshal(post(handler, bytes.NewReader(reviewOf(t, version, object))).Body.Bytes(), &review))
	if response := review.Response; response.Result.Status != metav1.StatusSuccess || response.UID != "1" {
		t.Fatalf("got %+v", response)
	}
	converted := &unstructured.Unstructured{}
	must(t, json.Unmarshal(review.Response.ConvertedObjects[0].Raw, &converted.Object))
	return converted
}

func TestHandlerShowsAndRestores(t *testing.T) {
	for name, test := range map[string]struct {
		handler                    http.Handler
		from, kind, spec, to, want string
	}{
		"declared moves": {pipes.ConversionHandler(), "pipes.example.com/v1", "Pipe",
			"{mode: write, tls: false, waitMillis: 1500, pollSeconds: 60, memoryMi: 2048, cpuMillis: {a: 250}, owner: o, " +
				"host: h, limit: 7," +
				" sizes: [5000000000], env: [{name: B, value: b, secret: true}, {name: A}], mounts: [{path: /p, size: 1024Mi}]}",
			"v2", "{mode: ReadWrite, security: None, wait: 1.5s, poll: 1m0s, memory: 2Gi, cpu: {a: 250m}, owners: [o], " +
				"hosts: [h], limit: 7," +
				" sizes: [2147483647], env: {A: '', B: b}, mounts: {/p: {}}, retries: 3}"},
		"and back": {pipes.ConversionHandler(), "pipes.example.com/v2", "Pipe",
			"{security: MutualTLS, wait: 1500us, poll: 4h, memory: 1536Ki, owners: [a, b], hosts: [], env: {B: b, A: a}, " +
				"retries: 3}",
			"v1", "{tls: false, waitMillis: 1, pollSeconds: 14400, memoryMi: 1, owner: a, env: [{name: A, value: a}, " +
				"{name: B, value: b}]}"},
		"values as written": {jobs.ConversionHandler(), "many.example.com/v3", "Job",
			"{replicas: 1, retries: 3, timeout: 4h, limits: {memory: 1024Mi}, tasks: [{name: a, weight: 5, wait: 90s}]}",
			"v1", "{size: 1, timeout: 4h, steps: [{name: a}]}"},
		"a partial object gains nothing": {jobs.ConversionHandler(), "many.example.com/v2", "Job", "{note: a}", "v1", "{}"},
	} {
		t.Run(name, func(t *testing.T) {
			original := parse(t, test.from, test.kind, "metadata: {name: a}, spec: "+test.spec)
			converted := through(t, test.handler, original, test.to)
			expectSpec(t, converted, test.want)
			back := through(t, test.handler, converted, original.GroupVersionKind().Version)
			if difference := cmp.Diff(original.Object["spec"], back.Object["spec"]); difference != "" {
				t.Errorf("after the way back (-want +got):\n%s", difference)
			}
		})
	}
}

func TestAnEditKeepsWhatADeclaredMoveHides(t *testing.T) {
	handler := pipes.ConversionHandler()
	pipe := through(t, handler, parse(t, "pipes.example.com/v1", "Pipe",
		"metadata: {name: a}, spec: {owner: o, pollSeconds: 1, env: [{name: B, value: b, secret: true}, {name: A, "+
			"value: a}]}"), "v2")
	must(t, unstructured.SetNestedStringMap(pipe.Object, map[string]string{"A": "a", "B": "new", "0": "c"}, "spec", "env"))
	must(t, unstructured.SetNestedStringSlice(pipe.Object, []string{"o", "p"}, "spec", "owners"))
	pipe = through(t, handler, pipe, "v1")
	expectSpec(t, pipe, "{owner: o, pollSeconds: 1, env: [{name: B, value: new, secret: true}, {name: A, value: a}, "+
		"{name: '0', value: c}]}")
	must(t, unstructured.SetNestedField(pipe.Object, "q", "spec", "owner"))
	if got, _, _ := unstructured.NestedStringSlice(through(t, handler, pipe, "v2").Object, "spec",
		"owners"); !slices.Equal(got, []string{"q", "p"}) {
		t.Errorf("got the owners %v", got)
	}
}

func TestPastTheLimitOnlyShallowFieldsHaveMarkers(t *testing.T) {
	var steps []string
	for i := range 600 {
		steps = append(steps, fmt.Sprintf("{name: s%d, weight: 1}", i))
	}
	original := parse(t, "many.example.com/v2", "Job",
		"metadata: {name: a}, spec: {replicas: 1, retries: 1, steps: ["+strings.Join(steps, ", ")+"]}")
	converted := through(t, jobs.ConversionHandler(), original, "v1")
	if got := len(converted.GetAnnotations()); got != 2 {
		t.Errorf("got %d annotations, want the data and the marker of retries", got)
	}
	if difference := cmp.Diff(original, through(t, jobs.ConversionHandler(), converted, "v2")); difference != "" {
		t.Errorf("after the way back (-want +got):\n%s", difference)
	}
}

func TestAnnotationsOfARemovedVersionRestore(t *testing.T) {
	for _, test := range [][3]string{
		{"v1", "{container: {image: a, env: {A: b}}, replicas: 1, steps: [{name: a, retries: 2, command: [c]}, " +
			"{name: b}]}", "v1alpha1"},
		{"v1alpha1", "{image: a, size: 1, debug: false, steps: [{name: a, cmd: [c]}]}", "v1"},
	} {
		original := parse(t, "tasks.example.com/"+test[0], "Task", "metadata: {name: a}, spec: "+test[1])
		stored := through(t, tasks.ConversionHandler(), original, test[2])
		if difference := cmp.Diff(original, through(t, retired.ConversionHandler(), stored, test[0])); difference != "" {
			t.Errorf("from %v (-want +got):\n%s", stored.GetAnnotations(), difference)
		}
	}
}

// endless is a review that never ends.
type endless struct{}

func (endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'a'
	}
	return len(p), nil
}

func TestHandlerRefusesBadReviews(t *testing.T) {
	request := func(version, object string) string {
		return `{"request": {"desiredAPIVersion": "` + version + `", "objects": [` + object + `]}}`
	}
	const task = `{"apiVersion": "tasks.example.com/v1", "kind": "Task", "metadata": {"name": "a"}`
	for body, want := range map[string]string{
		"":   "400 cannot read the review",
		"[]": "400 cannot read the review",
		"{}": "400 the review has no request",
		`{"kind": "AdmissionReview", "request": {"object": {}}}`: "400 the AdmissionReview has no object",
		request("a/b/c", ""):                      "unexpected GroupVersion",
		request("a/v1", "null"):                   "object 0: there is no conversion",
		request("a/v1", "1"):                      "400 cannot read the review",
		request("other.io/v1", task+"}"):          "object 0: there is no conversion",
		request("tasks.example.com/v9", task+"}"): "no conversion for Task in tasks.example.com/v9",
	} {
		answer := post(tasks.ConversionHandler(), strings.NewReader(body))
		if got := fmt.Sprint(answer.Code, " ", answer.Body); !strings.Contains(got, want) ||
			strings.Contains(got, "Success") {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
	if testing.Short() {
		return
	}
	if answer := post(tasks.ConversionHandler(),
		io.MultiReader(strings.NewReader(`{"kind": "`), endless{})); answer.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("an endless review got %d %s", answer.Code, answer.Body)
	}
}

// BenchmarkReview converts 500 objects, to the version that lacks some of their fields and back.
func BenchmarkReview(b *testing.B) {
	newest := object(b, task, "v1", fullTask)
	for _, trip := range []struct {
		name, to string
		object   *unstructured.Unstructured
	}{{"hide", "v1alpha1", newest}, {"restore", "v1", convert(b, newest, "v1alpha1")}} {
		handler := tasks.ConversionHandler()
		review := reviewOf(b, trip.to, slices.Repeat([]*unstructured.Unstructured{trip.object}, 500)...)
		b.Run(trip.name, func(b *testing.B) {
			for b.Loop() {
				if answer := post(handler, bytes.NewReader(review)); !bytes.Contains(answer.Body.Bytes(), []byte(`"Success"`)) {
					b.Fatal(answer.Body)
				}
			}
		})
	}
}

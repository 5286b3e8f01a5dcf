package apply_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kindsmith/kindsmith/internal/fixed/apply"
)

// TestExtractOfValuesThatAreNotThere has what golden/e2e cannot provoke with one version and random objects.
func TestExtractOfValuesThatAreNotThere(t *testing.T) {
	models := apply.NewModels(`{"Job": {
		"x-kubernetes-group-version-kind": [{"group": "a.io", "version": "v2", "kind": "Job"}],
		"properties": {"memory": {"type": "string"}, "waits": {"type": "array", "x-kubernetes-list-type": "set"},
			"steps": {"type": "array", "x-kubernetes-list-type": "map"}}}}`)
	for _, test := range []struct{ name, version, owned, want string }{
		{"the same path in another version", "v1", `{"f:memory": {}}`, `"memory":"1Gi"`},
		{"another path in another version", "v1", `{"f:memoryMi": {}}`, "it applied .memoryMi in a.io/v1"},
		{"a field that the API has dropped", "v2", `{"f:memoryMi": {}}`, `"kind":"Job","metadata":{"name":"a"}}`},
		{"a member that Go writes in another way", "v2", `{"f:waits": {"v:\"4h\"": {}}}`, `"waits":["4h"]`},
		{"an item that is gone", "v2", `{"f:steps": {"k:{\"name\":\"b\"}": {}}}`, `the object lacks .steps[name="b"]`},
	} {
		job := &unstructured.Unstructured{}
		if err := job.UnmarshalJSON([]byte(`{"apiVersion": "a.io/v2", "kind": "Job",
			"memory": "1Gi", "waits": ["4h0m0s"], "steps": [{"name": "a"}],
			"metadata": {"name": "a", "managedFields": [{"manager": "m", "operation": "Apply",
				"apiVersion": "a.io/` + test.version + `", "fieldsV1": ` + test.owned + `}]}}`)); err != nil {
			t.Fatal(err)
		}
		got, err := models.Extract(job, job.GroupVersionKind(), "m", "")
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), test.want) {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

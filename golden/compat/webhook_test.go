package compat

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/conversion"
	stores "github.com/kindsmith/kindsmith/golden/cases/conversions/api/stores/conversion"
	pipes "github.com/kindsmith/kindsmith/golden/cases/moves/api/pipes/conversion"
	tasks "github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/conversion"
)

// TestWhatTheReleasedWebhookStoredRestores reads random objects as the webhook of 670d91f converted them, each with
// what that webhook made of it on the way back. Some have values that Go would write in another way.
func TestWhatTheReleasedWebhookStoredRestores(t *testing.T) {
	converters := map[string]func([]byte, schema.GroupVersionKind, string) ([]byte, error){
		"Job": jobs.ConvertJSON, "Store": stores.ConvertJSON, "Pipe": pipes.ConvertJSON, "Task": tasks.ConvertJSON,
	}
	text, err := os.ReadFile("testdata/670d91f-webhook.jsonl")
	must(t, err)
	seen := map[string]bool{}
	for line := range bytes.Lines(text) {
		var recorded struct{ Stored, Restored *unstructured.Unstructured }
		must(t, json.Unmarshal(line, &recorded))
		stored, err := recorded.Stored.MarshalJSON()
		must(t, err)
		from, to := recorded.Stored.GroupVersionKind(), recorded.Restored.GroupVersionKind()
		converted, err := converters[from.Kind](stored, from, to.Version)
		must(t, err)
		got := &unstructured.Unstructured{}
		must(t, got.UnmarshalJSON(converted))
		delete(got.Object, "metadata")
		if difference := cmp.Diff(recorded.Restored, got); difference != "" {
			t.Errorf("from %s (-want +got):\n%s", stored, difference)
		}
		seen[from.Kind] = true
	}
	if len(seen) != len(converters) {
		t.Errorf("the file has only %v", seen)
	}
}

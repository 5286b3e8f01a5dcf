package cases

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	partialv1 "github.com/kindsmith/kindsmith/golden/cases/partial/api/partial/v1"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
)

func fromYAML[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func checkMerge[T any](t *testing.T, merge func(*T) error, whole, want string) {
	t.Helper()
	got := fromYAML[T](t, whole)
	if err := merge(&got); err != nil {
		t.Fatal(err)
	}
	if difference := cmp.Diff(fromYAML[T](t, want), got); difference != "" {
		t.Errorf("(-want +got):\n%s", difference)
	}
}

func TestMergeInto(t *testing.T) {
	spec := fromYAML[partialv1.OverrideSpec](t, `
job:
  command: [new]
  enabled: false
  size: 4611686018427387905
  weights: [1, 2.5]
  steps: [{name: a, phase: main, env: {B: "2"}}, {name: a, phase: last, run: stop}]
  stages: {test: [{name: b, run: new}]}
  extra: {deep: {b: 2}, list: [2]}
ports: [{containerPort: 53, protocol: UDP, name: udp}]
limits: {weights: [2]}`)
	checkMerge(t, spec.Job.MergeInto, `
command: [old, args]
enabled: true
weights: [1, 3]
steps: [{name: a, phase: first, run: start}, {name: a, run: go, env: {A: "1"}}]
stages: {test: [{name: a, run: old}, {name: b, run: old}], ship: []}
extra: {note: kept, deep: {a: 1}, list: [1]}`, `
command: [new]
enabled: false
size: 4611686018427387905
weights: [1, 2.5, 3]
steps:
- {name: a, phase: first, run: start}
- {name: a, phase: main, run: go, env: {A: "1", B: "2"}}
- {name: a, phase: last, run: stop}
stages: {test: [{name: a, run: old}, {name: b, run: new}], ship: []}
extra: {note: kept, deep: {a: 1, b: 2}, list: [2]}`)
	checkMerge(t, spec.MergePortsInto, `[{containerPort: 53}, {containerPort: 53, protocol: UDP}]`,
		`[{containerPort: 53}, {containerPort: 53, protocol: UDP, name: udp}]`)
	checkMerge(t, spec.MergeLimitsInto, `{weights: [1, 2]}`, `{weights: [1, 2]}`)
	checkMerge(t, spec.Pod.MergeInto, `{spec: {containers: [{name: a}]}}`, `{spec: {containers: [{name: a}]}}`)
}

// TestMergeIntoIsStrategicMerge compares with strategicpatch on a random pod template and a variation of it.
func TestMergeIntoIsStrategicMerge(t *testing.T) {
	text, err := os.ReadFile("partial/config/crd/bases/partial.example.com_overrides.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var crd map[string]any
	if err := utilyaml.Unmarshal(text, &crd); err != nil {
		t.Fatal(err)
	}
	versions, _, _ := unstructured.NestedSlice(crd, "spec", "versions")
	plain, _, _ := unstructured.NestedMap(versions[0].(map[string]any), "schema", "openAPIV3Schema")
	schema, err := openapi.DecodeSchema(plain)
	if err != nil {
		t.Fatal(err)
	}
	pod, compared := schema.Property("spec", "pod"), 0
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		object := randobject.New(pod, rng)
		var got, want corev1.PodTemplateSpec
		var partial partialv1.PartialPodTemplateSpec
		original, _ := json.Marshal(object)
		for range 10 {
			object = randobject.Mutate(object, pod, "spec", rng)
		}
		patch, _ := json.Marshal(object)
		// A random value may be one that the guards refuse.
		if json.Unmarshal(original, &got) != nil || json.Unmarshal(patch, &partial) != nil {
			continue
		}
		original, _ = json.Marshal(got)
		patch, _ = json.Marshal(partial)
		merged, wantErr := strategicpatch.StrategicMergePatch(original, patch, want)
		if err := partial.MergeInto(&got); (err == nil) != (wantErr == nil) {
			t.Fatalf("seed %d: got the error %v, want %v", seed, err, wantErr)
		} else if err != nil {
			continue
		}
		if err := json.Unmarshal(merged, &want); err != nil || !equality.Semantic.DeepEqual(got, want) {
			t.Fatalf("seed %d: %v (-want +got):\n%s", seed, err, cmp.Diff(want, got))
		}
		compared++
	}
	if t.Logf("compared %d merges", compared); compared < 80 {
		t.Error("that is too few")
	}
}

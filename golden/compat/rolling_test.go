package compat

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/randfill"

	today "github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/conversion"
	tasksv1 "github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/v1"
	tasksv1alpha1 "github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/v1alpha1"
	tasksv1beta1 "github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/v1beta1"
	released "github.com/kindsmith/kindsmith/golden/compat/released"
)

// TestRollingUpgrade takes random objects through random versions, each step by the released code or by today's.
func TestRollingUpgrade(t *testing.T) {
	old := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(tasksv1.AddToScheme, tasksv1beta1.AddToScheme, tasksv1alpha1.AddToScheme,
		released.AddToScheme)
	must(t, builder.AddToScheme(old))
	versions := []schema.GroupVersion{tasksv1.GroupVersion, tasksv1beta1.GroupVersion, tasksv1alpha1.GroupVersion}
	for seed := range 500 {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		home := versions[r.IntN(len(versions))]
		original := randomTask(t, old, home, seed)
		object := original
		for step := range 6 {
			to := versions[r.IntN(len(versions))]
			if step == 5 {
				to = home
			}
			if r.IntN(2) == 0 {
				object = convert(t, old, object, to)
				continue
			}
			text, err := object.MarshalJSON()
			must(t, err)
			text, err = today.ConvertJSON(text, object.GroupVersionKind(), to.Version)
			must(t, err)
			object = &unstructured.Unstructured{}
			must(t, object.UnmarshalJSON(text))
		}
		// The released code passes markers on, also when nothing is left for them to mark.
		for name := range object.GetAnnotations() {
			if !strings.HasPrefix(name, today.Annotation+".") {
				t.Errorf("seed %d: the annotation %s is left", seed, name)
			}
		}
		object.SetAnnotations(nil)
		if difference := cmp.Diff(original, object); difference != "" {
			t.Fatalf("seed %d (-want +got):\n%s", seed, difference)
		}
	}
}

func randomTask(
	t *testing.T, scheme *runtime.Scheme, version schema.GroupVersion, seed int,
) *unstructured.Unstructured {
	t.Helper()
	typed, err := scheme.New(version.WithKind("Task"))
	must(t, err)
	randfill.NewWithSeed(int64(seed)).NumElements(0, 3).Funcs(
		func(meta *metav1.ObjectMeta, _ randfill.Continue) { meta.Name = "example" },
	).Fill(typed)
	typed.GetObjectKind().SetGroupVersionKind(version.WithKind("Task"))
	text, err := json.Marshal(typed)
	must(t, err)
	object := &unstructured.Unstructured{}
	must(t, object.UnmarshalJSON(text))
	return object
}

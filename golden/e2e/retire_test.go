package e2e

import (
	"net/http"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	retired "github.com/kindsmith/kindsmith/golden/cases/retired/api/install"
	tasks "github.com/kindsmith/kindsmith/golden/cases/versions/api/install"
)

// TestRetireAVersion follows docs/how-to/versions.md to take v1beta1 out of specs/versions, which gives specs/retired.
func TestRetireAVersion(t *testing.T) {
	server := apiserver.Start(t)
	var isRemoved atomic.Bool
	webhook := serveHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler := tasks.ConversionHandler()
		if isRemoved.Load() {
			handler = retired.ConversionHandler()
		}
		handler.ServeHTTP(w, r)
	}))
	crd := apiserver.ReadCRDs(t, "../cases/versions/config/crd/bases")[0]
	crd.Spec.Conversion.Webhook.ClientConfig = webhook
	storeAs := func(version string) func(*apiextensionsv1.CustomResourceDefinition) {
		return func(crd *apiextensionsv1.CustomResourceDefinition) {
			for i := range crd.Spec.Versions {
				crd.Spec.Versions[i].Storage = crd.Spec.Versions[i].Name == version
			}
		}
	}
	storeAs("v1beta1")(crd)
	server.Install(t, crd)
	crds := clientset.NewForConfigOrDie(server.Config).ApiextensionsV1().CustomResourceDefinitions()
	change := func(edit func(*apiextensionsv1.CustomResourceDefinition), status bool) {
		t.Helper()
		update := crds.Update
		if status {
			update = crds.UpdateStatus
		}
		if err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
			live, err := crds.Get(t.Context(), crd.Name, metav1.GetOptions{})
			if err == nil {
				edit(live)
				_, err = update(t.Context(), live, metav1.UpdateOptions{})
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}

	// One object has fields of every version, and a manager in each.
	task := createVersioned(t, server, newTask("retire"))
	apply := func(version, spec string) {
		t.Helper()
		text := "{apiVersion: tasks.example.com/" + version + ", kind: Task, metadata: {name: task}, spec: " + spec + "}"
		options := metav1.ApplyOptions{FieldManager: version, Force: true}
		task.must(task.in(version).Apply(t.Context(), "task", apiserver.ParseObjects(t, []byte(text))[0], options))
	}
	apply("v1beta1", "{replicas: 4, steps: [{name: lint, retries: 7}]}")
	apply("v1alpha1", "{debug: true, steps: [{name: lint, cmd: [vet]}]}")
	want := map[string]any{"v1": task.get("v1").Object["spec"], "v1alpha1": task.get("v1alpha1").Object["spec"]}

	// 1. Store another version, and stop serving this one. The oldest is stored, so that annotations name both steps.
	change(func(crd *apiextensionsv1.CustomResourceDefinition) {
		storeAs("v1alpha1")(crd)
		for i := range crd.Spec.Versions {
			crd.Spec.Versions[i].Served = crd.Spec.Versions[i].Name != "v1beta1"
		}
	}, false)
	old := task.in("v1beta1")
	apiserver.Eventually(t, "v1beta1 to go", func() bool {
		_, err := old.Get(t.Context(), "task", metav1.GetOptions{})
		return err != nil
	})
	// 2. Migrate storage.
	task.must(task.in("v1").Patch(t.Context(), "task", types.MergePatchType, []byte("{}"), metav1.PatchOptions{}))
	// 3. Clear the version's managedFields, and storedVersions.
	object := task.get("v1")
	object.SetManagedFields(slices.DeleteFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
		return entry.APIVersion == "tasks.example.com/v1beta1"
	}))
	task.must(server.Update(t.Context(), object))
	change(func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Status.StoredVersions = []string{"v1alpha1"} }, true)
	// 4. Remove it.
	change(func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Versions = apiserver.ReadCRDs(t, "../cases/retired/config/crd/bases")[0].Spec.Versions
		storeAs("v1alpha1")(crd)
	}, false)
	isRemoved.Store(true)

	// A write takes the stored annotation through the new code and back.
	label := []byte(`{"metadata": {"labels": {"a": "b"}}}`)
	task.must(task.in("v1").Patch(t.Context(), "task", types.MergePatchType, label, metav1.PatchOptions{}))
	for version, spec := range want {
		if difference := cmp.Diff(spec, task.get(version).Object["spec"]); difference != "" {
			t.Errorf("in %s (-want +got):\n%s", version, difference)
		}
	}
	apply("v1alpha1", "{steps: [{name: lint, cmd: [vet]}]}")
	if spec := task.get("v1alpha1").Object["spec"].(map[string]any); spec["debug"] != nil {
		t.Errorf("an apply no longer removes a field: %v", spec)
	}
}

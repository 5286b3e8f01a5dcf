package e2e

import (
	"os"
	"path"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"

	"github.com/kindsmith/kindsmith/generator"
	"github.com/kindsmith/kindsmith/golden/apiserver"
	retired "github.com/kindsmith/kindsmith/golden/cases/retired/api/install"
	tasks "github.com/kindsmith/kindsmith/golden/cases/versions/api/install"
	tasksconversion "github.com/kindsmith/kindsmith/golden/cases/versions/api/tasks/conversion"
)

// retireAVersion follows docs/how-to/versions.md to take v1beta1 out of specs/versions, which gives specs/retired.
func retireAVersion(t *testing.T, server *apiserver.Server) {
	handler := &switchedHandler{}
	handler.serve(tasks.ConversionHandler())
	webhook := serveHandler(t, handler)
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
	// Another has one manager, in the version that goes.
	only := apiserver.ParseObjects(t, []byte("{apiVersion: tasks.example.com/v1beta1, kind: Task, "+
		"metadata: {name: only}, spec: {image: a, replicas: 2, "+
		"steps: [{name: a, command: [b], retries: 1}, {name: c}]}}"))[0]
	task.must(task.in("v1beta1").Apply(t.Context(), "only", only, metav1.ApplyOptions{FieldManager: "only"}))
	want := map[string]any{"v1": task.get("v1").Object["spec"], "v1alpha1": task.get("v1alpha1").Object["spec"]}

	// 1. Store another version, and stop serving this one. The oldest is stored, so that annotations name both steps.
	change(func(crd *apiextensionsv1.CustomResourceDefinition) {
		storeAs("v1alpha1")(crd)
		for i := range crd.Spec.Versions {
			crd.Spec.Versions[i].Served = crd.Spec.Versions[i].Name != "v1beta1"
		}
	}, false)
	installAdmission(t, server, withoutServing(t, "v1beta1"), webhook)
	kind := tasksconversion.Table.Kinds[0]
	kind.Versions[1].Retired = true
	defer func() { kind.Versions[1].Retired = false }()
	old := task.in("v1beta1")
	apiserver.Eventually(t, "v1beta1 to go", func() bool {
		_, err := old.Get(t.Context(), "task", metav1.GetOptions{})
		return err != nil
	})
	// 2. Write each object once, until none names the version.
	for _, name := range []string{"task", "only"} {
		apiserver.Eventually(t, "managedFields without v1beta1", func() bool {
			object, err := task.in("v1").Patch(t.Context(), name, types.MergePatchType, []byte("{}"), metav1.PatchOptions{})
			must(t, err)
			return !slices.ContainsFunc(object.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool {
				return entry.APIVersion == "tasks.example.com/v1beta1"
			})
		})
	}
	// 3. Clear storedVersions.
	change(func(crd *apiextensionsv1.CustomResourceDefinition) { crd.Status.StoredVersions = []string{"v1alpha1"} }, true)
	// 4. Remove it.
	change(func(crd *apiextensionsv1.CustomResourceDefinition) {
		crd.Spec.Versions = apiserver.ReadCRDs(t, "../cases/retired/config/crd/bases")[0].Spec.Versions
		storeAs("v1alpha1")(crd)
	}, false)
	handler.serve(retired.ConversionHandler())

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
	only = apiserver.ParseObjects(t, []byte("{apiVersion: tasks.example.com/v1, kind: Task, metadata: {name: only}, "+
		"spec: {container: {image: a}, steps: [{name: a}]}}"))[0]
	applied, err := task.in("v1").Apply(t.Context(), "only", only, metav1.ApplyOptions{FieldManager: "only"})
	must(t, err)
	if difference := cmp.Diff(only.Object["spec"], applied.Object["spec"]); difference != "" {
		t.Errorf("after the next apply of the old version's manager (-want +got):\n%s", difference)
	}
}

// withoutServing returns the objects that specs/versions gives once a version of it is not served.
func withoutServing(t *testing.T, version string) (objects []*unstructured.Unstructured) {
	text, err := os.ReadFile("../../specs/versions/kindsmith.yaml")
	must(t, err)
	start := regexp.MustCompile(`version: ` + version + `\n(.*\n)*?  Task:\n`).FindIndex(text)[1]
	result, err := generator.Generate(writeSpec(t, slices.Insert(text, start, []byte("    served: false\n")...)))
	must(t, err)
	for _, file := range result.Files {
		if path.Ext(file.Path) == ".yaml" {
			objects = append(objects, apiserver.ParseObjects(t, file.Content)...)
		}
	}
	return objects
}

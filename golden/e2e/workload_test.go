package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	appsv1 "github.com/kindsmith/kindsmith/golden/cases/workload/api/apps/v1"
	"github.com/kindsmith/kindsmith/golden/cases/workload/api/install"
)

func TestWorkload(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t)
	server.Install(t, apiserver.ReadCRDs(t, "../cases/workload")...)
	checkWidget(t, server)
	checkUpdates(t, server, []update{
		{"{disk: {size: 1Gi}}", "{disk: {size: 1024Mi, class: fast}}", true},
		{"{}", "{disk: {class: fast}}", true},
		{"{disk: {size: 1Gi}}", "{disk: {size: 2Gi}}", false},
		{"{disk: {size: 1Gi}}", "{}", false},
		{"{}", "{disk: {size: 1Gi}}", false},
	})

	c := newClient(t, server, install.NewScheme(), install.RESTMapper())
	labels := map[string]string{"app": "web"}
	typed := &appsv1.Widget{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "typed"},
		Spec: appsv1.WidgetSpec{Template: &corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "web"}}},
		}}}
	must(t, c.Create(t.Context(), typed))
	read := &appsv1.Widget{}
	must(t, c.Get(t.Context(), client.ObjectKeyFromObject(typed), read))
	same(t, "the template's labels", read.Spec.Template.Labels, labels)
	must(t, c.Create(t.Context(), &appsv1.WidgetClass{ObjectMeta: metav1.ObjectMeta{Name: "of-the-cluster"}}))
}

// checkWidget tries the union, the immutable region and the pod template of an installed Widget.
func checkWidget(t *testing.T, server *apiserver.Server) {
	t.Helper()
	for source, valid := range map[string]bool{
		"{git: a}": true, "{secret-ref: {name: a}}": true, "{}": false, "{git: a, secret-ref: {name: a}}": false,
	} {
		_, err := server.DryRun(t.Context(), widget(t, "{source: "+source+"}"))
		if valid && err != nil || !valid && !apierrors.IsInvalid(err) {
			t.Errorf("source %s: got %v, want valid = %v", source, err, valid)
		}
	}
	checkUpdates(t, server, []update{
		{"{region: north}", "{region: north, port: 80}", true},
		{"{}", "{port: 80}", true},
		{"{region: north}", "{region: south}", false},
		{"{region: north}", "{}", false},
		{"{}", "{region: north}", false},
	})
	stored, err := server.Create(t.Context(),
		widget(t, "{template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web}]}}}"))
	must(t, err)
	labels, _, _ := unstructured.NestedStringMap(stored.Object, "spec", "template", "metadata", "labels")
	same(t, "the template's labels", labels, map[string]string{"app": "web"})
}

// update is a change from one spec to another.
type update struct {
	from, to string
	allowed  bool
}

func checkUpdates(t *testing.T, server *apiserver.Server, updates []update) {
	t.Helper()
	for _, u := range updates {
		stored, err := server.Create(t.Context(), widget(t, u.from))
		must(t, err)
		stored.Object["spec"] = widget(t, u.to).Object["spec"]
		_, err = server.Update(t.Context(), stored)
		refused := apierrors.IsInvalid(err) && strings.Contains(err.Error(), "immutable")
		if u.allowed && err != nil || !u.allowed && !refused {
			t.Errorf("%s to %s: got %v, want allowed = %v", u.from, u.to, err, u.allowed)
		}
	}
}

func widget(t *testing.T, spec string) *unstructured.Unstructured {
	t.Helper()
	return apiserver.ParseObjects(t, fmt.Appendf(nil,
		"{apiVersion: apps.example.com/v1, kind: Widget, metadata: {generateName: w-}, spec: %s}", spec))[0]
}

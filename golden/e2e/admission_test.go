package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/install"
	many "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/conversion"
)

// TestReleasesAdmit installs the generated admission configurations on real API servers.
func TestReleasesAdmit(t *testing.T) {
	if *releasesDir == "" {
		t.Skip("needs -releases: run `make test-releases`")
	}
	for _, release := range []string{"1.30", "1.34"} {
		t.Run(release, func(t *testing.T) {
			programs, _ := filepath.Glob(filepath.Join(*releasesDir, release, "bin", "kube-apiserver"))
			programs = append(programs, filepath.Join(*releasesDir, release, "kube-apiserver"))
			server := apiserver.StartRelease(t, filepath.Dir(programs[0]))
			handler := &switchedHandler{}
			handler.serve(jobs.ConversionHandler())
			webhook := serveHandler(t, handler)
			for _, stored := range []string{"v1", "v2"} {
				t.Run("vaults stored as "+stored, func(t *testing.T) { testVaults(t, server, handler, webhook, stored) })
			}
			t.Run("versions cannot be noticed", func(t *testing.T) {
				installAdmission(t, server, apiserver.ReadObjects(t, applySet), webhook)
				compareVersions(t, server, webhook, true)
			})
			t.Run("retire", func(t *testing.T) { retireAVersion(t, server) })
		})
	}
}

// switchedHandler is a webhook that can be replaced, or be down.
type switchedHandler struct{ current atomic.Pointer[http.Handler] }

func (h *switchedHandler) serve(handler http.Handler) { h.current.Store(&handler) }

func (h *switchedHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	(*h.current.Load()).ServeHTTP(w, r)
}

const applySet = "../cases/apply/config/crd/bases"

// installAdmission installs the admission configurations of a set. They may take a moment to come into force.
func installAdmission(
	t *testing.T, server *apiserver.Server, set []*unstructured.Unstructured,
	webhook *apiextensionsv1.WebhookClientConfig,
) {
	t.Helper()
	installed := 0
	for _, object := range set {
		if !strings.HasSuffix(object.GetKind(), "WebhookConfiguration") {
			continue
		}
		for _, entry := range object.Object["webhooks"].([]any) {
			entry.(map[string]any)["clientConfig"] = map[string]any{
				"url": *webhook.URL, "caBundle": base64.StdEncoding.EncodeToString(webhook.CABundle),
			}
		}
		client := server.Dynamic.Resource(object.GroupVersionKind().GroupVersion().
			WithResource(strings.ToLower(object.GetKind()) + "s"))
		_, err := client.Apply(t.Context(), object.GetName(), object, metav1.ApplyOptions{FieldManager: "test"})
		must(t, err)
		installed++
	}
	if installed == 0 {
		t.Fatal("the set has no admission configuration")
	}
}

func removeAdmission(t *testing.T, server *apiserver.Server) {
	t.Helper()
	for _, resource := range []string{"mutatingwebhookconfigurations", "validatingwebhookconfigurations"} {
		gvr := schema.GroupVersionResource{Group: "admissionregistration.k8s.io", Version: "v1", Resource: resource}
		must(t, server.Dynamic.Resource(gvr).DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	}
}

// vaults writes the Vaults of specs/apply, whose v1 lacks most of v2's fields.
type vaults struct {
	*testing.T
	server *apiserver.Server
}

func (s vaults) in(version string) dynamic.ResourceInterface {
	gvr := schema.GroupVersionResource{Group: "many.example.com", Version: version, Resource: "vaults"}
	return s.server.Dynamic.Resource(gvr).Namespace("default")
}

func (s vaults) manifest(version, name, fields string) *unstructured.Unstructured {
	const format = "{apiVersion: many.example.com/%s, kind: Vault, metadata: {name: %s}, %s}"
	return apiserver.ParseObjects(s, fmt.Appendf(nil, format, version, name, fields))[0]
}

func (s vaults) create(version, name, spec string, annotation ...string) error {
	object := s.manifest(version, name, "spec: "+spec)
	for _, lost := range annotation {
		object.SetAnnotations(map[string]string{many.Annotation: `{"version":1,"lost":{"v2>v1":{` + lost + `}}}`})
	}
	_, err := s.in(version).Create(s.Context(), object, metav1.CreateOptions{})
	return err
}

func (s vaults) get(version, name string) *unstructured.Unstructured {
	s.Helper()
	object, err := s.in(version).Get(s.Context(), name, metav1.GetOptions{})
	must(s.T, err)
	return object
}

func (s vaults) patch(version, name, fields string, subresource ...string) error {
	text, err := s.manifest(version, name, fields).MarshalJSON()
	must(s.T, err)
	_, err = s.in(version).Patch(s.Context(), name, types.MergePatchType, text, metav1.PatchOptions{}, subresource...)
	return err
}

func (s vaults) update(object *unstructured.Unstructured) error {
	_, err := s.in(object.GroupVersionKind().Version).Update(s.Context(), object, metav1.UpdateOptions{})
	return err
}

func (s vaults) expect(name, fields string) {
	s.Helper()
	want := specAndStatus(s.manifest("v2", name, fields))
	if difference := cmp.Diff(want, specAndStatus(s.get("v2", name))); difference != "" {
		s.Errorf("%s (-want +got):\n%s", name, difference)
	}
}

func (s vaults) refused(err error, words ...string) {
	s.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			s.Errorf("got %.400v, want an error with %q", err, word)
		}
	}
}

// largeText does not fit into an annotation.
var largeText = strings.Repeat("x", 300<<10)

// awaitAdmission waits until the API server calls both the mutating and the validating webhooks.
func (s vaults) awaitAdmission() {
	apiserver.Eventually(s, "admission", func() bool {
		probe := s.manifest("v1", "probe", "spec: {}")
		probe.SetAnnotations(map[string]string{many.Annotation: "{}"})
		created, err := s.server.DryRun(s.Context(), probe)
		probe = s.manifest("v2", "probe", "spec: {contents: "+largeText+"}")
		_, refusal := s.server.DryRun(s.Context(), probe)
		return err == nil && created.GetAnnotations()[many.Annotation] != "{}" &&
			refusal != nil && strings.Contains(refusal.Error(), "admission webhook")
	})
}

func testVaults(
	t *testing.T, server *apiserver.Server, handler *switchedHandler, webhook *apiextensionsv1.WebhookClientConfig,
	stored string,
) {
	kind := many.Table.Kinds[1]
	defer func(was string) { kind.Storage = was }(kind.Storage)
	kind.Storage = stored
	crds := webhookCRDs(t, "apply", webhook, stored)
	server.Install(t, crds...)
	defer server.Uninstall(t, crds...)
	defer removeAdmission(t, server)
	s := vaults{t, server}

	// These are stored before admission is installed, as with an earlier release.
	if stored == "v2" {
		must(t, s.create("v2", "large", "{contents: "+largeText+"}"))
	}
	must(t, s.create("v1", "early", "{rules: [{match: a}, {match: b}]}",
		`"spec.walls":99,"spec.rules[1].log":true,"spec.rules#":"707a1e158eefc905"`))
	installAdmission(t, server, apiserver.ReadObjects(t, applySet), webhook)
	s.awaitAdmission()
	must(t, s.patch("v1", "early", "spec: {rules: [{match: c}, {match: a}, {match: b}]}"))
	s.expect("early", "spec: {doors: 1, walls: 99, rules: [{match: c}, {match: a}, {match: b, log: true}]}")

	const hidden = "doors: 2, badge: b, walls: 4, serial: s"
	must(t, s.create("v2", "a", "{"+hidden+"}"))
	must(t, s.patch("v2", "a", "status: {phase: Shut, opened: 3}", "status"))
	const status = "status: {phase: Shut, opened: 3}"

	// A replace, with a value that only v1 allows.
	replacement := s.manifest("v1", "a", "spec: {lock: Dial}")
	replacement.SetResourceVersion(s.get("v1", "a").GetResourceVersion())
	must(t, s.update(replacement))
	s.expect("a", "spec: {lock: Dial, "+hidden+"}, "+status)

	edited := s.get("v1", "a")
	annotations := edited.GetAnnotations()
	annotations[many.Annotation] = strings.NewReplacer(":4", ":99", ":3", ":9", `"s"`, `"t"`).
		Replace(annotations[many.Annotation])
	edited.SetAnnotations(annotations)
	must(t, s.update(edited))
	s.expect("a", "spec: {lock: Dial, "+hidden+"}, "+status)

	s.refused(s.patch("v1", "a", "spec: {pin: '1'}"), "only one of pin and badge", "v2")

	backup := s.manifest("v1", "copy", "spec: {}")
	backup.SetAnnotations(s.get("v1", "a").GetAnnotations())
	_, err := server.Create(t.Context(), backup)
	must(t, err)
	s.expect("copy", "spec: {"+hidden+"}")
	s.refused(s.create("v1", "forged", "{}", `"spec.walls":99`), "spec.walls", "v2")
	s.refused(s.create("v1", "forged", "{lock: Dial, pin: '1'}", `"spec.badge":"b"`), "only one of pin and badge")
	s.refused(s.create("v1", "forged", "{}", `"spec.pin":"longer than eight"`), "spec.pin")

	must(t, s.create("v1", "defaulted", "{}"))
	s.expect("defaulted", "spec: {doors: 1}")

	must(t, s.create("v2", "list", "{rules: [{match: a, log: true}, {match: b, log: false}]}"))
	must(t, s.patch("v1", "list", "spec: {rules: [{match: new}, {match: a}, {match: b, action: c}]}"))
	s.expect("list", "spec: {doors: 1, rules: [{match: new}, {match: a, log: true}, {match: b, action: c, log: false}]}")
	s.refused(s.patch("v1", "list", "spec: {rules: [{match: new}, {match: p}, {match: q}, {match: b, action: c}]}"),
		"spec.rules", "v2")

	s.refused(s.patch("v2", "a", "spec: {contents: "+largeText+"}"), "spec.contents", "v1")
	_, err = s.in("v1").List(t.Context(), metav1.ListOptions{})
	must(t, err)
	if stored == "v2" {
		s.refused(s.patch("v1", "large", "spec: {pin: '1'}"), "spec.contents", "v2")
		must(t, s.patch("v2", "large", "spec: {walls: 1}"))
		s.expect("large", "spec: {doors: 1, walls: 1, contents: "+largeText+"}")
	}

	// While the webhook is down, the stored version takes the writes that can do no harm.
	handler.serve(http.NotFoundHandler())
	must(t, s.create(stored, "plain", "{lock: Key}"))
	labelled := s.get(stored, "copy")
	labelled.SetLabels(map[string]string{"a": "b"})
	must(t, s.update(labelled))
	s.refused(s.create("v1", "forged", "{}", `"spec.walls":99`), "webhook")
	if stored == "v1" {
		labelled = s.get(stored, "copy")
		labelled.SetAnnotations(nil)
		s.refused(s.update(labelled), "webhook")
	}
	handler.serve(jobs.ConversionHandler())
	s.expect("copy", "spec: {"+hidden+"}")
}

package e2e

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/cert"
	ctrl "sigs.k8s.io/controller-runtime"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	storesinstall "github.com/kindsmith/kindsmith/golden/cases/conversions/api/install"
	tasksinstall "github.com/kindsmith/kindsmith/golden/cases/versions/api/install"
)

// serveConversions starts a manager with the webhooks as docs/how-to/versions.md shows them, and says how to reach it.
func serveConversions(t *testing.T, server *apiserver.Server) *apiextensionsv1.WebhookClientConfig {
	const host = "127.0.0.1"
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	certificates, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	check(err)
	pair, err := tls.X509KeyPair(certificates, key)
	check(err)
	// controller-runtime takes a port and no listener.
	listener, err := net.Listen("tcp", host+":0")
	check(err)
	port := listener.Addr().(*net.TCPAddr).Port
	check(listener.Close())

	scheme := runtime.NewScheme()
	check(tasksinstall.AddToScheme(scheme))
	check(storesinstall.AddToScheme(scheme))
	manager, err := ctrl.NewManager(server.Config, ctrl.Options{
		Scheme:  scheme,
		Metrics: metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(webhook.Options{Host: host, Port: port,
			TLSOpts: []func(*tls.Config){func(config *tls.Config) {
				config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return &pair, nil }
			}}}),
	})
	check(err)
	manager.GetWebhookServer().Register("/convert/tasks.example.com", tasksinstall.ConversionHandler())
	manager.GetWebhookServer().Register("/convert/stores.example.com", storesinstall.ConversionHandler())

	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- manager.Start(ctx) }()
	t.Cleanup(func() {
		stop()
		check(<-stopped)
	})
	apiserver.Eventually(t, "the webhook", func() bool { return manager.GetWebhookServer().StartedChecker()(nil) == nil })
	return &apiextensionsv1.WebhookClientConfig{URL: new(fmt.Sprintf("https://%s:%d/convert", host, port)),
		CABundle: certificates}
}

// versioned is one object, which can be read and written in any version.
type versioned struct {
	*testing.T
	server *apiserver.Server
	object *unstructured.Unstructured
}

func createVersioned(t *testing.T, server *apiserver.Server, text string) versioned {
	v := versioned{T: t, server: server}
	v.object = v.must(server.Create(t.Context(), apiserver.ParseObjects(t, []byte(text))[0]))
	return v
}

func (v versioned) must(object *unstructured.Unstructured, err error) *unstructured.Unstructured {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
	return object
}

func (v versioned) in(version string) dynamic.ResourceInterface {
	v.Helper()
	like := v.object.DeepCopy()
	like.SetAPIVersion(like.GroupVersionKind().Group + "/" + version)
	resource, err := v.server.Resource(like)
	v.must(nil, err)
	return resource
}

func (v versioned) get(version string) *unstructured.Unstructured {
	v.Helper()
	return v.must(v.in(version).Get(v.Context(), v.object.GetName(), metav1.GetOptions{}))
}

func (v versioned) parse(text string) any {
	return apiserver.ParseObjects(v.T, []byte("value: "+text))[0].Object["value"]
}

// set reads the object in a version, replaces spec or status, and writes it back.
func (v versioned) set(version, field, text string) {
	v.Helper()
	object := v.get(version)
	object.Object[field] = v.parse(text)
	var subresource []string
	if field == "status" {
		subresource = []string{field}
	}
	v.must(v.server.Update(v.Context(), object, subresource...))
}

func (v versioned) expect(object *unstructured.Unstructured, field, want string) {
	v.Helper()
	if difference := cmp.Diff(v.parse(want), object.Object[field]); difference != "" {
		v.Errorf("%s in %s (-want +got):\n%s", field, object.GetAPIVersion(), difference)
	}
}

func TestConversionWebhook(t *testing.T) {
	server := apiserver.Start(t)
	webhook := serveConversions(t, server)
	for _, name := range []string{"versions", "conversions"} {
		for _, crd := range apiserver.ReadCRDs(t, "../cases/"+name+"/config/crd/bases") {
			if conversion := crd.Spec.Conversion; conversion != nil && conversion.Webhook != nil {
				conversion.Webhook.ClientConfig = webhook.DeepCopy()
				*conversion.Webhook.ClientConfig.URL += "/" + crd.Spec.Group
			}
			server.Install(t, crd)
		}
	}
	for name, test := range map[string]func(*testing.T, *apiserver.Server){
		"edits through the oldest version": editThroughOldestVersion,
		"patch and apply":                  patchAndApplyThroughOldVersion,
		"old fields":                       keepOldFields,
		"corrupt annotation":               readWithCorruptAnnotation,
	} {
		t.Run(name, func(t *testing.T) { test(t, server) })
	}
}

func newTask(name string) string {
	return `
apiVersion: tasks.example.com/v1
kind: Task
metadata: {name: task, namespace: ` + name + `}
spec:
  container: {image: a, env: {MODE: fast}}
  replicas: 1
  steps: [{name: build, retries: 1}, {name: test, retries: 2}, {name: ship, retries: 0}]
`
}

func editThroughOldestVersion(t *testing.T, server *apiserver.Server) {
	const conditions = `conditions: [
  {type: Ready, status: "True", reason: Up, message: "", lastTransitionTime: "2030-01-02T03:04:05Z"}]`
	specs := map[string]string{
		"v1alpha1": "{image: b, size: 0, steps: [{name: ship}, {name: build, cmd: [make]}]}",
		"v1beta1":  "{image: b, replicas: 0, steps: [{name: ship, retries: 0}, {name: build, command: [make], retries: 1}]}",
		"v1": "{container: {image: b, env: {MODE: fast}}, replicas: 0, " +
			"steps: [{name: ship, retries: 0}, {name: build, command: [make], retries: 1}]}",
	}
	task := createVersioned(t, server, newTask("edits"))
	task.set("v1", "status", "{phase: New, "+conditions+"}")
	watches := map[string]watch.Interface{}
	for version := range specs {
		events, err := task.in(version).Watch(t.Context(),
			metav1.ListOptions{ResourceVersion: task.get("v1").GetResourceVersion()})
		task.must(nil, err)
		defer events.Stop()
		watches[version] = events
	}

	task.set("v1alpha1", "spec", specs["v1alpha1"])
	task.set("v1alpha1", "status", "{phase: Done}")

	for version, spec := range specs {
		event := <-watches[version].ResultChan()
		watched, ok := event.Object.(*unstructured.Unstructured)
		if !ok || event.Type != watch.Modified {
			t.Fatalf("the watch of %s gave %v", version, event)
		}
		task.expect(watched, "spec", spec)
		list, err := task.in(version).List(t.Context(), metav1.ListOptions{})
		task.must(nil, err)
		task.expect(&list.Items[0], "spec", spec)
	}
	stored := task.get("v1")
	task.expect(stored, "spec", specs["v1"])
	task.expect(stored, "status", "{phase: Done, "+conditions+"}")
	if annotations := stored.GetAnnotations(); annotations != nil {
		t.Errorf("annotations are left: %v", annotations)
	}
}

func patchAndApplyThroughOldVersion(t *testing.T, server *apiserver.Server) {
	task := createVersioned(t, server, newTask("patches"))
	old := task.in("v1alpha1")
	task.must(old.Patch(t.Context(), "task", types.JSONPatchType,
		[]byte(`[{"op": "remove", "path": "/spec/steps/0"}]`), metav1.PatchOptions{}))
	applied := apiserver.ParseObjects(t, []byte(`{apiVersion: tasks.example.com/v1alpha1, kind: Task,
  metadata: {name: task}, spec: {size: 5, debug: true}}`))[0]
	task.must(old.Apply(t.Context(), "task", applied, metav1.ApplyOptions{FieldManager: "old", Force: true}))
	task.expect(task.get("v1"), "spec", "{container: {image: a, env: {MODE: fast}}, replicas: 5, "+
		"steps: [{name: test, retries: 2}, {name: ship, retries: 0}]}")
	task.expect(task.get("v1alpha1"), "spec", "{image: a, size: 5, debug: true, steps: [{name: test}, {name: ship}]}")
}

// keepOldFields has the server default the items of an unkeyed list while their old fields are in the annotation.
func keepOldFields(t *testing.T, server *apiserver.Server) {
	const spec = "{class: a, legacy: false, address: 'b:1', timeout: 5, rules: [{match: c, log: true}], " +
		"backup: {}, extra: {a: [1], b: 2}}"
	store := createVersioned(t, server,
		"{apiVersion: stores.example.com/v1alpha1, kind: Store, metadata: {name: store}, spec: "+spec+"}")
	store.expect(store.get("v1"), "spec",
		"{volume: {class: a}, replicas: 0, host: b, timeout: 5s, rules: [{match: c, weight: 1}], backup: {}, extra: {b: 2}}")
	store.set("v1", "status", `{since: "2030-01-02T03:04:05Z"}`)
	store.must(server.Update(t.Context(), store.get("v1")))
	store.expect(store.get("v1alpha1"), "spec", spec)
}

func readWithCorruptAnnotation(t *testing.T, server *apiserver.Server) {
	task := createVersioned(t, server, `
apiVersion: tasks.example.com/v1
kind: Task
metadata:
  name: task
  namespace: corrupt
  annotations: {tasks.example.com/conversion-data: '{"version":1,"lost":{"v1alp'}
spec: {container: {image: a}}
`)
	task.expect(task.get("v1alpha1"), "spec", "{image: a}")
}

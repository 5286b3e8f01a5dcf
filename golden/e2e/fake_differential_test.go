package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindsmith/kindsmith/generator"
	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/golden/cases"
	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/install"
	many "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/conversion"
	"github.com/kindsmith/kindsmith/internal/fixed/fakeclient"
	"github.com/kindsmith/kindsmith/internal/fixed/fakeserver"
	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
)

var (
	fakeSpecs  = flag.Int("fake-specs", 3, "random specs on which the fake is compared with the server")
	fakeWrites = flag.Int("fake-writes", 20, "random requests to the fake and the server for each kind")
)

// kindsOf returns what the validation package would have for some CRDs.
func kindsOf(tb testing.TB, crds ...*apiextensionsv1.CustomResourceDefinition) *writepath.Kinds {
	tb.Helper()
	files := fstest.MapFS{}
	var definitions []writepath.Definition
	for _, crd := range crds {
		data, err := json.Marshal(crd)
		if err != nil {
			tb.Fatal(err)
		}
		definitions = append(definitions, writepath.DefinitionOf(crd))
		files[writepath.DefinitionOf(crd).File()] = &fstest.MapFile{Data: data}
	}
	return writepath.NewKinds(files, runtime.NewScheme(), definitions)
}

// TestFakeAgreesWithTheServer sends the same random requests to both, and compares every answer and watch event.
func TestFakeAgreesWithTheServer(t *testing.T) {
	t.Parallel()
	server, outcomes := apiserver.Start(t), &tally{counts: map[string]int{}}
	sets := map[string][]*apiextensionsv1.CustomResourceDefinition{}
	for _, c := range cases.All {
		sets[c.Name] = apiserver.ReadCRDs(t, firstSet(c.Name))
	}
	for seed := range uint64(*fakeSpecs) {
		sets[fmt.Sprint("random-", seed)] = crdsOfSpec(t, specs.Random(seed))
	}
	// Installing a CRD is mostly waiting, so all kinds run at once, each set in groups of its own.
	var running sync.WaitGroup
	start := func(crd *apiextensionsv1.CustomResourceDefinition, conversions ...fakeserver.Conversion) {
		running.Go(func() {
			t.Run(crd.Name, func(t *testing.T) { newTwins(t, server, crd, conversions).run(outcomes) })
		})
	}
	for name, crds := range sets {
		for _, crd := range crds {
			crd.Spec.Group, crd.Spec.Conversion = name+"."+crd.Spec.Group, nil
			crd.Name = crd.Spec.Names.Plural + "." + crd.Spec.Group
			start(crd)
		}
	}
	webhook := serveHandler(t, jobs.ConversionHandler())
	// This server has no admission.
	admitAll := func(_ context.Context, w fakeserver.Write, _ fakeserver.Validator) (writepath.Object, error) {
		return w.Object, nil
	}
	for _, crd := range apiserver.ReadCRDs(t, applySet) {
		if crd.Spec.Group == many.Table.Group {
			crd.Spec.Conversion.Webhook.ClientConfig = webhook
			start(crd, fakeserver.Conversion{
				Group: crd.Spec.Group, Kinds: []string{crd.Spec.Names.Kind},
				Convert: many.Table.ConvertUnstructured, Admit: admitAll,
			})
		}
	}
	running.Wait()
	t.Log(outcomes.counts)
	for outcome := range strings.FieldsSeq("create update patch apply status scale delete Conflict Invalid") {
		if outcomes.counts[outcome] == 0 && !t.Failed() {
			t.Errorf("no request ended as %q", outcome)
		}
	}
}

// tally counts the accepted requests by their verb, and the others by their reason.
type tally struct {
	lock   sync.Mutex
	counts map[string]int
}

func (c *tally) add(outcome string) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.counts[outcome]++
}

func crdsOfSpec(t *testing.T, spec []byte) []*apiextensionsv1.CustomResourceDefinition {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/random\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "kindsmith.yaml"), spec, 0o600))
	result, err := generator.Generate(filepath.Join(dir, "kindsmith.yaml"))
	must(t, err)
	if result.Failed() {
		t.Fatal(result.Diagnostics)
	}
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, file := range result.Files {
		if path.Ext(file.Path) == ".yaml" {
			crds = append(crds, apiserver.ParseCRDs(t, file.Content)...)
		}
	}
	return crds
}

// twins is one object on the server and on the fake.
type twins struct {
	*testing.T
	*rand.Rand
	clients [2]client.WithWatch
	kinds   *writepath.Kinds
	kind    writepath.Definition
	schemas map[string]*openapi.Schema
	key     client.ObjectKey
	log     []string
}

// twinRequest is sent by each client. object is what that client has just read, and gets the answer.
type twinRequest func(c client.Client, object *unstructured.Unstructured) error

func newTwins(
	t *testing.T, server *apiserver.Server, crd *apiextensionsv1.CustomResourceDefinition,
	conversions []fakeserver.Conversion,
) *twins {
	t.Helper()
	server.Install(t, crd)
	kinds := kindsOf(t, crd)
	api := fakeserver.NewAPI(kinds, conversions...)
	actual, err := client.NewWithWatch(server.Config, client.Options{Mapper: api.RESTMapper()})
	must(t, err)
	content, err := writepath.ToObject(crd)
	must(t, err)
	decoded, err := openapi.DecodeCRD(content)
	must(t, err)
	return &twins{
		T: t, Rand: rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(crd.Name))), 0)),
		clients: [2]client.WithWatch{actual, fakeclient.NewBuilder(api).WithReturnManagedFields().Build()},
		kinds:   kinds, kind: kinds.Definitions[0], schemas: decoded.Schemas,
	}
}

func (w *twins) run(outcomes *tally) {
	if len(w.kind.Versions) == 0 {
		w.Skip("no version is served")
	}
	w.key.Name = w.randomObject(w.kind.Versions[0]).GetName()
	if w.kind.Namespaced {
		w.key.Namespace = metav1.NamespaceDefault
	}
	watches := [2]watch.Interface{w.watch(w.clients[0]), w.watch(w.clients[1])}
	defer watches[0].Stop()
	defer watches[1].Stop()
	for range *fakeWrites {
		if outcomes.add(w.step(watches)); w.Failed() {
			w.Fatalf("after:\n%s", strings.Join(w.log, "\n"))
		}
	}
}

func (w *twins) watch(c client.WithWatch) watch.Interface {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(w.kind.GroupKind().WithVersion(w.kind.Versions[0]))
	events, err := c.Watch(w.Context(), list)
	must(w.T, err)
	return events
}

func (w *twins) named(version string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(schema.GroupVersionKind{Group: w.kind.Group, Version: version, Kind: w.kind.Kind})
	object.SetName(w.key.Name)
	object.SetNamespace(w.key.Namespace)
	return object
}

// read returns the object, or only its name and kind if there is none.
func (w *twins) read(c client.Client, version string) *unstructured.Unstructured {
	object := w.named(version)
	must(w.T, client.IgnoreNotFound(c.Get(w.Context(), w.key, object)))
	return object
}

// randomObject tries a few times to find a valid one.
func (w *twins) randomObject(version string) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	for range 10 {
		content, err := writepath.ToObject(randobject.New(w.schemas[version], w.Rand))
		must(w.T, err)
		object.Object = content
		object.SetGroupVersionKind(w.kind.GroupKind().WithVersion(version))
		if w.key.Name != "" {
			object.SetName(w.key.Name)
			object.SetNamespace(w.key.Namespace)
		}
		if len(w.kinds.Validate(w.Context(), object)) == 0 {
			break
		}
	}
	return object
}

// twinAnswer is all that a request shows of a server.
type twinAnswer struct {
	Reason             metav1.StatusReason
	Causes             []string
	Answer, Afterwards map[string]any
	Event              watch.EventType
	EventObject        map[string]any
}

// step makes one request, and returns its verb, or the reason why it was refused.
func (w *twins) step(watches [2]watch.Interface) string {
	version := w.kind.Versions[w.IntN(len(w.kind.Versions))]
	current := [2]*unstructured.Unstructured{w.read(w.clients[0], version), w.read(w.clients[1], version)}
	verb, request := w.pickRequest(current[0].DeepCopy())
	isDryRun := w.IntN(8) == 0
	w.log = append(w.log, fmt.Sprintf("%s of %s in %s, dry run: %t", verb, w.kind.Kind, version, isDryRun))
	var answers [2]twinAnswer
	for i, c := range w.clients {
		before, writer := current[i], client.WithFieldOwner(c, "writer")
		if isDryRun {
			writer = client.NewDryRunClient(writer)
		}
		object, answer := before.DeepCopy(), &answers[i]
		err := request(writer, object)
		if status := apierrors.APIStatus(nil); errors.As(err, &status) {
			answer.Reason, answer.Causes = status.Status().Reason, causesOf(status.Status())
		} else {
			must(w.T, err)
			answer.Answer = withoutOwnMetadata(object)
		}
		after := w.read(c, version)
		answer.Afterwards = withoutOwnMetadata(after)
		if after.GetResourceVersion() != before.GetResourceVersion() {
			select {
			case event := <-watches[i].ResultChan():
				answer.Event, answer.EventObject = event.Type, withoutOwnMetadata(event.Object.(*unstructured.Unstructured))
			case <-time.After(time.Minute):
				w.Fatalf("client %d has no event", i)
			}
		}
	}
	if difference := cmp.Diff(answers[0], answers[1]); difference != "" {
		w.Errorf("(-server +fake):\n%s", difference)
	}
	if answers[0].Causes != nil {
		return string(answers[0].Reason)
	}
	return verb
}

func causesOf(status metav1.Status) []string {
	causes := []string{fmt.Sprint(status.Code)}
	if status.Details != nil {
		for _, cause := range status.Details.Causes {
			causes = append(causes, string(cause.Type)+" "+cause.Field)
		}
	}
	return slices.Sorted(slices.Values(causes))
}

// withoutOwnMetadata keeps only the presence of what each server chooses for itself.
func withoutOwnMetadata(object *unstructured.Unstructured) map[string]any {
	object = object.DeepCopy()
	managed := object.GetManagedFields()
	for i := range managed {
		managed[i].Time = nil
	}
	slices.SortFunc(managed, func(a, b metav1.ManagedFieldsEntry) int { return strings.Compare(a.String(), b.String()) })
	object.SetManagedFields(managed)
	metadata, _ := object.Object["metadata"].(map[string]any)
	for _, name := range []string{"uid", "resourceVersion", "creationTimestamp", "deletionTimestamp"} {
		if metadata[name] != nil {
			metadata[name] = "set"
		}
	}
	return object.Object
}

// changed returns the fields of an object, with one new value. Now and then that does not fit the schema.
func (w *twins) changed(current *unstructured.Unstructured) map[string]any {
	version := w.schemas[current.GroupVersionKind().Version]
	content := current.Object
	if names := version.PropertyNames(); len(names) > 0 {
		content = randobject.Mutate(content, version, names[len(names)-1-w.IntN(min(2, len(names)))], w.Rand)
	}
	content, err := writepath.ToObject(content)
	must(w.T, err)
	if w.IntN(5) == 0 {
		content = mutate(&unstructured.Unstructured{Object: content}, w.Rand).Object
	}
	maps.DeleteFunc(content, func(name string, _ any) bool {
		return name == "apiVersion" || name == "kind" || name == "metadata"
	})
	return content
}

func (w *twins) patchOf(patchType types.PatchType, value any) client.Patch {
	data, err := json.Marshal(value)
	must(w.T, err)
	return client.RawPatch(patchType, data)
}

func (w *twins) pickRequest(current *unstructured.Unstructured) (string, twinRequest) {
	ctx, version := w.Context(), current.GroupVersionKind().Version
	fields, fresh := w.changed(current), w.randomObject(version)
	edit := func(object *unstructured.Unstructured) *unstructured.Unstructured {
		maps.Copy(object.Object, runtime.DeepCopyJSON(fields))
		return object
	}
	owner, force := client.FieldOwner(fmt.Sprint("applier-", w.IntN(2))), w.IntN(2) == 0
	choice := w.IntN(14)
	if current.GetUID() == "" && w.IntN(5) > 0 {
		choice = w.IntN(2)
	}
	switch choice {
	case 0:
		return "create", func(c client.Client, object *unstructured.Unstructured) error {
			fresh.DeepCopyInto(object)
			return c.Create(ctx, object)
		}
	case 1, 2:
		return "apply", func(c client.Client, object *unstructured.Unstructured) error {
			fresh.DeepCopyInto(object)
			return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), owner, &client.ApplyOptions{Force: &force})
		}
	case 3:
		return "status", func(c client.Client, object *unstructured.Unstructured) error {
			fresh.DeepCopyInto(object)
			return c.Status().Apply(ctx, client.ApplyConfigurationFromUnstructured(object), owner)
		}
	case 4, 5:
		return "update", func(c client.Client, object *unstructured.Unstructured) error { return c.Update(ctx, edit(object)) }
	case 6:
		return "update", func(c client.Client, object *unstructured.Unstructured) error {
			if force {
				object.SetResourceVersion("1")
			}
			return c.Update(ctx, object)
		}
	case 7:
		return "status", func(c client.Client, object *unstructured.Unstructured) error {
			return c.Status().Update(ctx, edit(object))
		}
	case 8:
		patch := w.patchOf(types.MergePatchType, fields)
		return "patch", func(c client.Client, object *unstructured.Unstructured) error { return c.Patch(ctx, object, patch) }
	case 9:
		patch := w.patchOf(types.MergePatchType, fields)
		return "status", func(c client.Client, object *unstructured.Unstructured) error {
			return c.Status().Patch(ctx, object, patch)
		}
	case 10, 11:
		finalizers := []string{"example.com/a", "example.com/b"}[:w.IntN(3)]
		operations := []map[string]any{{"op": "add", "path": "/metadata/finalizers", "value": finalizers}}
		patch := w.patchOf(types.JSONPatchType, operations)
		return "patch", func(c client.Client, object *unstructured.Unstructured) error { return c.Patch(ctx, object, patch) }
	case 12:
		patch := w.patchOf(types.MergePatchType, map[string]any{"spec": map[string]any{"replicas": w.IntN(6) - 1}})
		return "scale", func(c client.Client, object *unstructured.Unstructured) error {
			return c.SubResource("scale").Patch(ctx, object, patch)
		}
	default:
		return "delete", func(c client.Client, object *unstructured.Unstructured) error { return c.Delete(ctx, object) }
	}
}

package e2e

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/conversion"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	jobs "github.com/kindsmith/kindsmith/golden/cases/apply/api/install"
	manyv1 "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/v1"
	manyv2 "github.com/kindsmith/kindsmith/golden/cases/apply/api/many/v2"
	"github.com/kindsmith/kindsmith/golden/cases/apply/api/validation"
	"github.com/kindsmith/kindsmith/golden/cases/apply/pkg/fake"
	"github.com/kindsmith/kindsmith/golden/cases/clients/client/applyconfiguration"
	"github.com/kindsmith/kindsmith/internal/fixed/fakeclient"
	"github.com/kindsmith/kindsmith/internal/fixed/fakeserver"
)

// These tests cover what the comparison with the server does not: the builder, typed objects and other kinds.

func inDefault(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: "default"}
}

func fakeJob(name, note string) *manyv2.Job {
	return &manyv2.Job{ObjectMeta: inDefault(name), Spec: manyv2.JobSpec{Note: &note}}
}

func TestFakeSeeds(t *testing.T) {
	seed := fakeJob("a", "seeded")
	seed.UID, seed.Generation, seed.Status.Phase = "given", 7, new("Running")
	seed.Finalizers, seed.DeletionTimestamp = []string{"example.com/wait"}, new(metav1.Unix(1, 0))
	c := fake.NewClientBuilder().WithObjects(seed).
		WithLists(&manyv2.JobList{Items: []manyv2.Job{*fakeJob("b", "listed")}}).Build()

	var list manyv2.JobList
	must(t, c.List(t.Context(), &list))
	got := list.Items[0]
	same(t, "the seed", []any{len(list.Items), got.UID, got.Generation, *got.Status.Phase, *got.Spec.Retries},
		[]any{2, seed.UID, int64(7), "Running", int32(3)})
	same(t, "its managed fields", got.ManagedFields, nil)

	// The seed has its resource version, and goes when its finalizer does.
	seed.Finalizers = nil
	must(t, c.Update(t.Context(), seed))
	if err := c.Get(t.Context(), client.ObjectKeyFromObject(seed), seed); !apierrors.IsNotFound(err) {
		t.Errorf("got %v, want not found", err)
	}
	must(t, fake.NewClientBuilder().Build().List(t.Context(), &list))
	same(t, "the objects of another client", len(list.Items), 0)
}

func TestFakeRefusesInvalidSeeds(t *testing.T) {
	for cause, spoil := range map[string]func(*manyv2.Job){
		"spec.mode: Unsupported value": func(job *manyv2.Job) { job.Spec.Mode = new(manyv2.JobSpecMode("x")) },
		"status.replicas":              func(job *manyv2.Job) { job.Status.Replicas = new(int32(-1)) },
		"metadata.name":                func(job *manyv2.Job) { job.Name = "Not_Valid" },
		"no namespace":                 func(job *manyv2.Job) { job.Namespace = "" },
		"no finalizer":                 func(job *manyv2.Job) { job.DeletionTimestamp = new(metav1.Now()) },
	} {
		t.Run(cause, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, cause) {
					t.Errorf("got %s", got)
				}
			}()
			job := fakeJob("a", "")
			spoil(job)
			fake.NewFakeClient(job)
		})
	}
}

func TestFakeHasBuiltInKinds(t *testing.T) {
	scheme := jobs.NewScheme()
	must(t, clientgoscheme.AddToScheme(scheme))
	pod := &corev1.Pod{ObjectMeta: inDefault("p")}
	c := fake.NewClientBuilder().WithScheme(scheme).WithTypeConverters(applyconfiguration.NewTypeConverter(scheme)).
		WithObjects(pod, fakeJob("a", "")).Build()
	must(t, c.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: inDefault("c")}))
	applied := corev1apply.Pod("p", "default").WithStatus(corev1apply.PodStatus().WithMessage("applied"))
	must(t, c.Status().Apply(t.Context(), applied, client.FieldOwner("test")))
	must(t, c.Get(t.Context(), client.ObjectKeyFromObject(pod), pod))
	same(t, "the pod's message", pod.Status.Message, "applied")
}

func TestFakeSelectsAndIntercepts(t *testing.T) {
	refused := errors.New("refused")
	byNote := func(object client.Object) []string { return []string{*object.(*manyv2.Job).Spec.Note} }
	c := fake.NewClientBuilder().WithObjects(fakeJob("a", "x"), fakeJob("b", "y"), fakeJob("c", "y")).
		WithIndex(&manyv2.Job{}, "note", byNote).
		WithInterceptorFuncs(interceptor.Funcs{
			Delete: func(context.Context, client.WithWatch, client.Object, ...client.DeleteOption) error { return refused },
		}).Build()
	must(t, fake.AddIndex(c, &manyv2.Job{}, "later", byNote))
	var list manyv2.JobList
	names := func(options ...client.ListOption) (names string) {
		must(t, c.List(t.Context(), &list, options...))
		for _, job := range list.Items {
			names += job.Name
		}
		return names
	}
	same(t, "by index", names(client.MatchingFields{"note": "y"}), "bc")
	same(t, "by index, limited", names(client.MatchingFields{"later": "y"}, client.Limit(1)), "b")
	same(t, "by index and field", names(client.MatchingFields{"note": "y", "metadata.name": "c"}), "c")
	same(t, "elsewhere", names(client.InNamespace("def")), "")
	same(t, "the first page", names(client.Limit(2)), "ab")
	must(t, c.DeleteAllOf(t.Context(), &manyv2.Job{}, client.InNamespace("default")))
	same(t, "the second page, as it was", names(client.Continue(list.Continue)), "c")
	same(t, "what is left", names(), "")
	if err := c.List(t.Context(), &list, client.MatchingFields{"spec.image": "x"}); !apierrors.IsBadRequest(err) {
		t.Errorf("a field that is not selectable: got %v", err)
	}
	if err := c.Delete(t.Context(), fakeJob("a", "")); !errors.Is(err, refused) {
		t.Errorf("the interceptor: got %v", err)
	}
}

func TestFakeConvertsAndKeepsHiddenFields(t *testing.T) {
	job := fakeJob("a", "hidden in v1")
	c, key := fake.NewFakeClient(job), client.ObjectKeyFromObject(job)
	scale := &autoscalingv1.Scale{Spec: autoscalingv1.ScaleSpec{Replicas: 4}}
	must(t, c.SubResource("scale").Update(t.Context(), job, client.WithSubResourceBody(scale)))
	var old manyv1.Job
	must(t, c.Get(t.Context(), key, &old))
	same(t, "the size", *old.Spec.Size, 4)
	old.Annotations, old.Spec.Size = nil, new(int32(5))
	must(t, c.Update(t.Context(), &old))
	must(t, c.Get(t.Context(), key, job))
	same(t, "the job", []any{*job.Spec.Note, *job.Spec.Replicas, job.Generation},
		[]any{"hidden in v1", int32(5), int64(3)})

	partial := &metav1.PartialObjectMetadata{}
	partial.SetGroupVersionKind(manyv1.JobGVK)
	must(t, c.Get(t.Context(), key, partial))
	same(t, "its metadata", partial.UID, job.UID)
}

func TestFakeLosesNoConcurrentWrite(t *testing.T) {
	const writers = 8
	c := fake.NewFakeClient(fakeJob("a", ""))
	increment := func() error {
		job := fakeJob("a", "")
		if err := c.Get(t.Context(), client.ObjectKeyFromObject(job), job); err != nil {
			return err
		}
		*job.Spec.Replicas++
		return c.Update(t.Context(), job)
	}
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			backoff := retry.DefaultRetry
			backoff.Steps = writers
			if err := retry.RetryOnConflict(backoff, increment); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	job := fakeJob("a", "")
	must(t, c.Get(t.Context(), client.ObjectKeyFromObject(job), job))
	same(t, "the replicas", *job.Spec.Replicas, 1+writers)
}

func TestFakeServerServesOtherClients(t *testing.T) {
	server := fake.NewServer(jobs.NewScheme())
	must(t, server.Add(fakeJob("a", "")))
	factory := dynamicinformer.NewDynamicSharedInformerFactory(dynamic.NewForConfigOrDie(server.Config()), 0)
	store := factory.ForResource(manyv1.JobGVR).Informer().GetStore()
	factory.Start(t.Context().Done())
	factory.WaitForCacheSync(t.Context().Done())
	same(t, "the informer's keys", store.ListKeys(), []string{"default/a"})

	tracker := server.Tracker()
	events, err := tracker.Watch(manyv2.JobGVR, "default", metav1.ListOptions{LabelSelector: "watched"})
	must(t, err)
	defer events.Stop()
	job := fakeJob("a", "")
	job.Labels, job.Status.Phase = map[string]string{"watched": "yes"}, new("Done")
	must(t, tracker.Update(manyv2.JobGVR, job, "default"))
	event := <-events.ResultChan()
	same(t, "the event", []any{event.Type, *event.Object.(*manyv2.Job).Status.Phase}, []any{watch.Added, "Done"})
	must(t, tracker.Update(manyv2.JobGVR, fakeJob("a", ""), "default"))
	same(t, "the event without the label", (<-events.ResultChan()).Type, watch.Deleted)

	_, scale, err := server.React(clienttesting.NewGetSubresourceAction(manyv2.JobGVR, "default", "scale", "a"))
	must(t, err)
	same(t, "the scale", scale.(*autoscalingv1.Scale).Spec.Replicas, 1)
	must(t, tracker.Delete(manyv2.JobGVR, "default", "a"))
	apiserver.Eventually(t, "the informer", func() bool { return len(store.ListKeys()) == 0 })
}

func TestValidationKnowsTheGeneratedTypes(t *testing.T) {
	job := fakeJob("a", "")
	must(t, validation.Validate(t.Context(), job).ToAggregate())
	job.Spec.Tags = []string{"a", "a"}
	same(t, "the errors", fmt.Sprint(validation.Validate(t.Context(), job)), `[spec.tags[1]: Duplicate value: "a"]`)
}

const lampCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: lamps.example.com}
spec:
  group: example.com
  names: {kind: Lamp, plural: lamps}
  scope: Cluster
  versions:
  - name: v1
    served: true
    storage: false
    schema: {openAPIV3Schema: {type: object, properties: {colour: {type: string}}}}
  - name: v2
    served: true
    storage: true
    subresources: {status: {}}
    selectableFields: [{jsonPath: .color}]
    schema:
      openAPIV3Schema:
        type: object
        properties:
          color: {type: string}
          status: {type: object, properties: {state: {type: string, enum: [Lit]}}}
`

// lampV1 and lampV2 are types as kubebuilder has people write them.
type lampV1 struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Colour            string `json:"colour"`
}

type lampV2 struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Color             string `json:"color"`
	Status            struct {
		State string `json:"state"`
	} `json:"status"`
}

func (l *lampV1) DeepCopyObject() runtime.Object { return new(*l) }
func (l *lampV2) DeepCopyObject() runtime.Object { return new(*l) }
func (*lampV2) Hub()                             {}

func (l *lampV1) ConvertTo(hub conversion.Hub) error {
	hub.(*lampV2).ObjectMeta, hub.(*lampV2).Color = l.ObjectMeta, l.Colour
	return nil
}

func (l *lampV1) ConvertFrom(hub conversion.Hub) error {
	l.ObjectMeta, l.Colour = hub.(*lampV2).ObjectMeta, hub.(*lampV2).Color
	return nil
}

func TestFakeOfPlainCRDs(t *testing.T) {
	scheme, kind := runtime.NewScheme(), schema.GroupKind{Group: "example.com", Kind: "Lamp"}
	for version, object := range map[string]runtime.Object{"v1": &lampV1{}, "v2": &lampV2{}} {
		scheme.AddKnownTypeWithName(kind.WithVersion(version), object)
		metav1.AddToGroupVersion(scheme, kind.WithVersion(version).GroupVersion())
	}
	api := fakeserver.NewAPI(kindsOf(t, apiserver.ParseCRDs(t, []byte(lampCRD))...))
	// The zero value of the status is invalid, and must not count as a seeded one.
	red := &lampV2{ObjectMeta: metav1.ObjectMeta{Name: "red"}, Color: "red"}
	c := fakeclient.NewBuilder(api).WithScheme(scheme).WithObjects(red).Build()
	must(t, c.Create(t.Context(), &lampV1{ObjectMeta: metav1.ObjectMeta{Name: "blue"}, Colour: "blue"}))

	var old lampV1
	must(t, c.Get(t.Context(), client.ObjectKey{Name: "red"}, &old))
	same(t, "the colour", old.Colour, "red")
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.WithVersion("v2"))
	must(t, c.List(t.Context(), list, client.MatchingFields{"color": "blue"}))
	if len(list.Items) != 1 || list.Items[0].GetName() != "blue" {
		t.Errorf("selected %v", list.Items)
	}
}

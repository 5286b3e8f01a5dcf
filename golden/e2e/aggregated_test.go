package e2e

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/endpoints/request"
	registry "k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	queues "github.com/kindsmith/kindsmith/golden/cases/aggregated/api/install"
	queuesv1 "github.com/kindsmith/kindsmith/golden/cases/aggregated/api/queues/v1"
	queuesv1beta1 "github.com/kindsmith/kindsmith/golden/cases/aggregated/api/queues/v1beta1"
	queueserver "github.com/kindsmith/kindsmith/golden/cases/aggregated/pkg/apiserver"
)

const (
	queueCRDs    = "../cases/aggregated/config/crd/bases"
	queueObjects = "../../specs/aggregated/accepted.yaml"
)

func wantEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

func TestAggregatedServer(t *testing.T) {
	t.Parallel()
	ctx, etcd, crds := t.Context(), apiserver.StartEtcd(t), apiserver.ReadCRDs(t, queueCRDs)
	server, stop := apiserver.StartAggregated(t, queueserver.NewCommand(), crds, "--etcd-servers", etcd)
	orders := apiserver.ReadObjects(t, queueObjects)[0]
	_, err := server.Create(ctx, orders)
	must(t, err)
	inV1 := server.Dynamic.Resource(queuesv1.QueueGVR).Namespace("default")
	inV1beta1 := server.Dynamic.Resource(queuesv1beta1.QueueGVR).Namespace("default")

	t.Run("callers without credentials", func(t *testing.T) {
		config := rest.AnonymousClientConfig(server.Config)
		_, err := dynamic.NewForConfigOrDie(config).Resource(queuesv1.QueueGVR).List(ctx, metav1.ListOptions{})
		wantEqual(t, "no token", apierrors.ReasonForError(err), metav1.StatusReasonForbidden)
		config.BearerToken = "wrong"
		_, err = dynamic.NewForConfigOrDie(config).Resource(queuesv1.QueueGVR).List(ctx, metav1.ListOptions{})
		wantEqual(t, "a wrong token", apierrors.ReasonForError(err), metav1.StatusReasonUnauthorized)
	})

	t.Run("a replace through the older version keeps the newer field", func(t *testing.T) {
		old, err := inV1beta1.Get(ctx, "orders", metav1.GetOptions{})
		must(t, err)
		old.SetAnnotations(nil)
		_, err = inV1beta1.Update(ctx, old, metav1.UpdateOptions{})
		must(t, err)
		stored, err := inV1.Get(ctx, "orders", metav1.GetOptions{})
		must(t, err)
		wantEqual(t, "the spec", stored.Object["spec"], orders.Object["spec"])
	})

	t.Run("field selectors", func(t *testing.T) {
		for selector, want := range map[string]int{"spec.tier=Fast": 1, "spec.tier=Standard": 0} {
			list, err := inV1beta1.List(ctx, metav1.ListOptions{FieldSelector: selector})
			must(t, err)
			wantEqual(t, selector, len(list.Items), want)
		}
		_, err := inV1.List(ctx, metav1.ListOptions{FieldSelector: "spec.region=north"})
		wantEqual(t, "a field that is not selectable", apierrors.ReasonForError(err), metav1.StatusReasonBadRequest)
	})

	t.Run("a strategic merge patch", func(t *testing.T) {
		_, err := inV1.Patch(ctx, "orders", types.StrategicMergePatchType, []byte("{}"), metav1.PatchOptions{})
		wantEqual(t, "the answer", apierrors.ReasonForError(err), metav1.StatusReasonUnsupportedMediaType)
	})

	t.Run("protobuf", func(t *testing.T) { checkProtobuf(t, server.Config) })

	before, err := server.Dynamic.Resource(queuesv1.QueueGVR).List(ctx, metav1.ListOptions{})
	must(t, err)
	stop()
	server, _ = apiserver.StartAggregated(t, queueserver.NewCommand(), crds, "--etcd-servers", etcd)
	after, err := server.Dynamic.Resource(queuesv1.QueueGVR).List(ctx, metav1.ListOptions{})
	must(t, err)
	wantEqual(t, "the objects after a restart", after.Items, before.Items)
}

// checkProtobuf creates, lists and watches in the older version, with a client that takes nothing else.
func checkProtobuf(t *testing.T, config *rest.Config) {
	ctx, config := t.Context(), rest.CopyConfig(config)
	config.APIPath, config.GroupVersion = "/apis", &queuesv1beta1.GroupVersion
	config.ContentType, config.AcceptContentTypes = runtime.ContentTypeProtobuf, runtime.ContentTypeProtobuf
	config.NegotiatedSerializer = serializer.NewCodecFactory(queues.NewScheme()).WithoutConversion()
	client, err := rest.RESTClientFor(config)
	must(t, err)
	watch, err := client.Get().Namespace("other").Resource("queues").Param("watch", "true").Watch(ctx)
	must(t, err)
	defer watch.Stop()

	sent, stored := &queuesv1beta1.Queue{}, &queuesv1beta1.Queue{}
	sent.Name, sent.Spec.Durable = "binary", new(false)
	var contentType string
	result := client.Post().Namespace("other").Resource("queues").Body(sent).Do(ctx).ContentType(&contentType)
	must(t, result.Into(stored))
	wantEqual(t, "the content type", contentType, runtime.ContentTypeProtobuf)
	wantEqual(t, "the warning", result.Warnings()[0].Text,
		"queues.example.com/v1beta1 Queue is deprecated; use queues.example.com/v1 Queue")
	queuesv1beta1.SetObjectDefaults_Queue(sent)
	wantEqual(t, "the stored spec", stored.Spec, sent.Spec)
	wantEqual(t, "the watched spec", (<-watch.ResultChan()).Object.(*queuesv1beta1.Queue).Spec, sent.Spec)

	var list queuesv1beta1.QueueList
	must(t, client.Get().Resource("queues").Do(ctx).Into(&list))
	wantEqual(t, "the length of the list", len(list.Items), 2)
	sent.Name, sent.Spec.Capacity = "invalid", -1
	err = client.Post().Namespace("other").Resource("queues").Body(sent).Do(ctx).Error()
	wantEqual(t, "an invalid object", apierrors.ReasonForError(err), metav1.StatusReasonInvalid)
}

// ownQueues is the storage in docs/how-to/aggregated.md. It keeps one Go type for every version.
type ownQueues struct {
	*queueserver.Resource
	database map[string]*queuesv1.Queue
}

func (s ownQueues) Create(
	ctx context.Context, object runtime.Object, admit registry.ValidateObjectFunc, options *metav1.CreateOptions,
) (runtime.Object, error) {
	registry.FillObjectMetaSystemFields(object.(metav1.Object))
	if err := registry.BeforeCreate(s.Strategy, ctx, object); err != nil {
		return nil, err
	}
	if err := admit(ctx, object); err != nil || len(options.DryRun) > 0 {
		return object, err
	}
	queue := &queuesv1.Queue{}
	if err := s.Convert(object, queue); err != nil {
		return nil, err
	}
	s.database[queue.Namespace+"/"+queue.Name] = queue
	return object, nil
}

func (s ownQueues) Get(ctx context.Context, name string, _ *metav1.GetOptions) (runtime.Object, error) {
	queue := s.database[request.NamespaceValue(ctx)+"/"+name]
	if queue == nil {
		return nil, apierrors.NewNotFound(s.GroupResource, name)
	}
	object := s.New()
	return object, s.Convert(queue, object)
}

func TestAggregatedServerWithOwnStorage(t *testing.T) {
	t.Parallel()
	options, database := queueserver.NewOptions(), map[string]*queuesv1.Queue{}
	options.Recommended.Etcd = nil
	options.Storage = func(resource *queueserver.Resource) (map[string]registry.Storage, error) {
		if resource.Kind.Kind != "Queue" {
			return nil, nil
		}
		return map[string]registry.Storage{"": ownQueues{resource, database}}, nil
	}
	server, _ := apiserver.StartAggregated(t, options.Command(), apiserver.ReadCRDs(t, queueCRDs))
	objects := apiserver.ParseObjects(t, []byte(`
{apiVersion: queues.example.com/v1beta1, kind: Queue, metadata: {name: good}, spec: {capacity: 0, size: 3}}
---
{apiVersion: queues.example.com/v1beta1, kind: Queue, metadata: {name: bad}, spec: {size: 3}}
`))
	_, err := server.Create(t.Context(), objects[0])
	must(t, err)
	_, err = server.Create(t.Context(), objects[1])
	if err == nil || !strings.Contains(err.Error(), "capacity: Required") {
		t.Errorf("without a required number: %v", err)
	}
	for version, field := range map[string]string{"v1": "workers", "v1beta1": "size"} {
		resource := queuesv1.QueueGVR.GroupResource().WithVersion(version)
		stored, err := server.Dynamic.Resource(resource).Namespace("default").Get(t.Context(), "good", metav1.GetOptions{})
		must(t, err)
		count, _, _ := unstructured.NestedInt64(stored.Object, "spec", field)
		wantEqual(t, field, count, int64(3))
	}
}

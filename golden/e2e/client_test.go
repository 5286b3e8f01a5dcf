package e2e

import (
	"testing"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	databasev1 "github.com/kindsmith/kindsmith/golden/cases/mysql/api/database/v1"
	"github.com/kindsmith/kindsmith/golden/cases/mysql/api/install"
)

// TestController does with the MySQL kind what a controller does, with nothing but the generated scheme and mapper.
func TestController(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t)
	server.Install(t, apiserver.ReadCRDs(t, "../cases/mysql")...)
	scheme := install.NewScheme()
	must(t, autoscalingv1.AddToScheme(scheme))
	ctx, c, cached := t.Context(), newClient(t, server, scheme, install.RESTMapper()), startCache(t, server)

	events, err := c.Watch(ctx, &databasev1.MySQLList{}, client.InNamespace("shop"))
	must(t, err)
	defer events.Stop()
	db := &databasev1.MySQL{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "orders", Labels: map[string]string{"team": "sales"}},
		Spec:       databasev1.MySQLSpec{Replicas: 1, TLS: new(false), Storage: new(resource.MustParse("1Gi"))},
	}
	must(t, c.Create(ctx, db))
	must(t, c.Create(ctx, &databasev1.MySQL{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "other"}, Spec: databasev1.MySQLSpec{Replicas: 1},
	}))
	event := <-events.ResultChan()
	same(t, "the first event", event.Type, watch.Added)
	same(t, "its object", event.Object.(*databasev1.MySQL).Spec, db.Spec)

	key, read := client.ObjectKeyFromObject(db), &databasev1.MySQL{}
	must(t, c.Get(ctx, key, read))
	same(t, "tls, which was set to false", *read.Spec.TLS, false)
	same(t, "maxConnections, which has a default", *read.Spec.Config.MaxConnections, 151)
	list := &databasev1.MySQLList{}
	must(t, c.List(ctx, list, client.MatchingLabels{"team": "sales"}))
	same(t, "the number of listed objects", len(list.Items), 1)

	read.Spec.Replicas, read.Status.Replicas, read.Status.Phase = 5, new(int32(1)), new(databasev1.MySQLStatusPhaseRunning)
	must(t, c.Status().Update(ctx, read))
	same(t, "the spec after a status update", read.Spec, db.Spec)
	same(t, "the generation after a status update", read.Generation, 1)

	scale := &autoscalingv1.Scale{}
	must(t, c.SubResource("scale").Get(ctx, read, scale))
	same(t, "the scale", [2]int32{scale.Spec.Replicas, scale.Status.Replicas}, [2]int32{1, 1})
	scale.Spec.Replicas = 3
	must(t, c.SubResource("scale").Update(ctx, read, client.WithSubResourceBody(scale)))

	seen := &databasev1.MySQL{}
	apiserver.Eventually(t, "the cache to see the scaled object", func() bool {
		return cached.Get(ctx, key, seen) == nil && seen.Spec.Replicas == 3
	})
	same(t, "the cached status", seen.Status, read.Status)
	*seen.Spec.TLS = true
	must(t, cached.Get(ctx, key, seen))
	same(t, "tls in the cache, after a change to a copy", *seen.Spec.TLS, false)
	must(t, c.Delete(ctx, db))
	apiserver.Eventually(t, "the cache to drop the object", func() bool {
		return cached.List(ctx, list) == nil && len(list.Items) == 1
	})

	same(t, "the resource of the short name", expandShortName(t, server, "my"), databasev1.MySQLGVR)
}

func startCache(t *testing.T, server *apiserver.Server) cache.Cache {
	t.Helper()
	cached, err := cache.New(server.Config, cache.Options{Scheme: install.NewScheme(), Mapper: install.RESTMapper()})
	must(t, err)
	// Asked for before the start, the informer sees every change through its watch.
	_, err = cached.GetInformer(t.Context(), &databasev1.MySQL{})
	must(t, err)
	stopped := make(chan error)
	go func() { stopped <- cached.Start(t.Context()) }()
	t.Cleanup(func() { must(t, <-stopped) })
	cached.WaitForCacheSync(t.Context())
	return cached
}

// oneGroup stands in for the list of groups, which only a whole cluster serves.
type oneGroup struct{ discovery.DiscoveryInterface }

func (d oneGroup) ServerGroupsAndResources() ([]*metav1.APIGroup, []*metav1.APIResourceList, error) {
	resources, err := d.ServerResourcesForGroupVersion(databasev1.GroupVersion.String())
	if err != nil {
		return nil, nil, err
	}
	return nil, []*metav1.APIResourceList{resources}, nil
}

// expandShortName resolves a name as kubectl does.
func expandShortName(t *testing.T, server *apiserver.Server, name string) (found schema.GroupVersionResource) {
	t.Helper()
	expander := restmapper.NewShortcutExpander(install.RESTMapper(),
		oneGroup{discovery.NewDiscoveryClientForConfigOrDie(server.Config)}, nil)
	apiserver.Eventually(t, "discovery", func() bool {
		var err error
		found, err = expander.ResourceFor(schema.GroupVersionResource{Resource: name})
		return err == nil
	})
	return found
}

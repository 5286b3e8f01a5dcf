package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	applycorev1 "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	fleetv1 "github.com/kindsmith/kindsmith/golden/cases/clients/api/fleet/v1"
	fleetv1beta1 "github.com/kindsmith/kindsmith/golden/cases/clients/api/fleet/v1beta1"
	fleetinstall "github.com/kindsmith/kindsmith/golden/cases/clients/api/install"
	"github.com/kindsmith/kindsmith/golden/cases/clients/client/applyconfiguration"
	applyv1 "github.com/kindsmith/kindsmith/golden/cases/clients/client/applyconfiguration/fleet/v1"
	fleetclient "github.com/kindsmith/kindsmith/golden/cases/clients/client/clientset/versioned"
	"github.com/kindsmith/kindsmith/golden/cases/clients/client/clientset/versioned/fake"
	"github.com/kindsmith/kindsmith/golden/cases/clients/client/informers/externalversions"
	databasev1 "github.com/kindsmith/kindsmith/golden/cases/mysql/api/database/v1"
)

func TestClientset(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t)
	server.Install(t, apiserver.ReadCRDs(t, "../cases/clients/config")...)
	for name, clientset := range map[string]fleetclient.Interface{
		"server": fleetclient.NewForConfigOrDie(server.Config), "fake": fake.NewClientset(),
	} {
		t.Run(name, func(t *testing.T) {
			checkReadsAndWrites(t, clientset)
			checkSubresources(t, clientset)
			ships := clientset.FleetV1().Ships("apply")
			checkApplies(t, "apply", func(ship *applyv1.ShipApplyConfiguration, manager string) (*fleetv1.Ship, error) {
				return ships.Apply(t.Context(), ship, metav1.ApplyOptions{FieldManager: manager})
			})
			status := applyv1.Ship("a", "apply").WithStatus(applyv1.ShipStatus().WithCrew(1))
			ship, err := ships.ApplyStatus(t.Context(), status, metav1.ApplyOptions{FieldManager: "first"})
			must(t, err)
			same(t, "the decks after an apply to the status", len(ship.Spec.Decks), 2)
			extracted, err := applyv1.ExtractShipStatus(ship, "first")
			must(t, err)
			same(t, "the extracted status", extracted, status)
		})
	}
	t.Run("simple fake", func(t *testing.T) { checkSubresources(t, fake.NewSimpleClientset()) })
	scheme := fleetinstall.NewScheme()
	for name, c := range map[string]client.Client{
		"controller-runtime": newClient(t, server, scheme, fleetinstall.RESTMapper()),
		"controller-runtime's fake": clientfake.NewClientBuilder().WithScheme(scheme).WithReturnManagedFields().
			WithTypeConverters(applyconfiguration.NewTypeConverter(scheme)).Build(),
	} {
		t.Run(name, func(t *testing.T) {
			checkApplies(t, "runtime", func(ship *applyv1.ShipApplyConfiguration, manager string) (*fleetv1.Ship, error) {
				if err := c.Apply(t.Context(), ship, client.FieldOwner(manager)); err != nil {
					return nil, err
				}
				stored := &fleetv1.Ship{}
				return stored, c.Get(t.Context(), client.ObjectKey{Namespace: "runtime", Name: "a"}, stored)
			})
		})
	}
}

func TestTypeConverterKnowsOtherKinds(t *testing.T) {
	t.Parallel()
	ctx, scheme := t.Context(), fleetinstall.NewScheme()
	must(t, errors.Join(corev1.AddToScheme(scheme), databasev1.AddToScheme(scheme)))
	c := clientfake.NewClientBuilder().WithScheme(scheme).
		WithTypeConverters(applyconfiguration.NewTypeConverter(scheme)).Build()
	named := metav1.ObjectMeta{Namespace: "a", Name: "a"}
	must(t, c.Create(ctx, &corev1.ConfigMap{ObjectMeta: named}))
	must(t, c.Create(ctx, &databasev1.MySQL{ObjectMeta: named}))
	for _, name := range []string{"first", "second"} {
		spec := applycorev1.PodSpec().WithContainers(applycorev1.Container().WithName(name))
		must(t, c.Apply(ctx, applycorev1.Pod("a", "a").WithSpec(spec), client.FieldOwner(name)))
	}
	pod := &corev1.Pod{ObjectMeta: named}
	must(t, c.Get(ctx, client.ObjectKeyFromObject(pod), pod))
	same(t, "the containers of two managers", len(pod.Spec.Containers), 2)
}

// checkSubresources shows that each write changes only its own part of an object.
func checkSubresources(t *testing.T, clientset fleetclient.Interface) {
	t.Helper()
	ctx, ships := t.Context(), clientset.FleetV1().Ships("apart")
	var ship *fleetv1.Ship
	want := func(what string, crew int32, status *int32) func(*fleetv1.Ship, error) {
		return func(answer *fleetv1.Ship, err error) {
			t.Helper()
			must(t, err)
			ship, err = ships.Get(ctx, "a", metav1.GetOptions{})
			must(t, err)
			for _, got := range []*fleetv1.Ship{answer, ship} {
				same(t, "the crews after "+what, []*int32{got.Spec.Crew, got.Status.Crew}, []*int32{&crew, status})
				same(t, "the labels after "+what, got.Labels, nil)
			}
		}
	}
	with := func(crew int32, labels map[string]string) *fleetv1.Ship {
		ship.Spec.Crew, ship.Status.Crew, ship.Labels = &crew, &crew, labels
		return ship
	}
	label, patchOptions := map[string]string{"a": "b"}, metav1.PatchOptions{}
	ship = &fleetv1.Ship{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	want("a create", 1, nil)(ships.Create(ctx, with(1, nil), metav1.CreateOptions{}))
	want("a status update", 1, new(int32(2)))(ships.UpdateStatus(ctx, with(2, label), metav1.UpdateOptions{}))
	want("an update", 3, new(int32(2)))(ships.Update(ctx, with(3, nil), metav1.UpdateOptions{}))
	patch := []byte(`{"spec": {"crew": 4}, "status": {"crew": 4}}`)
	want("a status patch", 3, new(int32(4)))(ships.Patch(ctx, "a", types.MergePatchType, patch, patchOptions, "status"))
	patch = []byte(`{"spec": {"crew": 5}, "status": null}`)
	want("a patch", 5, new(int32(4)))(ships.Patch(ctx, "a", types.MergePatchType, patch, patchOptions))

	const large = 1<<62 + 1
	applyOptions := metav1.ApplyOptions{FieldManager: "first", Force: true}
	applied := applyv1.Ship("a", "apart").WithSpec(applyv1.ShipSpec().WithCrew(6).WithTonnage(large)).
		WithStatus(applyv1.ShipStatus().WithCrew(6))
	want("an apply", 6, new(int32(4)))(ships.Apply(ctx, applied, applyOptions))
	same(t, "a large integer", *ship.Spec.Tonnage, large)
	applied.WithLabels(label).Spec.WithCrew(7)
	want("a status apply", 6, new(int32(6)))(ships.ApplyStatus(ctx, applied, applyOptions))
	_, err := ships.ApplyStatus(ctx, applied.WithName("absent"), applyOptions)
	same(t, "whether a status apply finds no object", apierrors.IsNotFound(err), true)

	for patchType, patch := range map[types.PatchType]string{
		types.MergePatchType: `{"spec": {"replicas": %d}}`,
		types.JSONPatchType:  `[{"op": "replace", "path": "/spec/replicas", "value": %d}]`,
	} {
		crew := *ship.Spec.Crew + 1
		_, err := ships.Patch(ctx, "a", patchType, fmt.Appendf(nil, patch, crew), patchOptions, "scale")
		must(t, err)
		want("a patch of the scale", crew, new(int32(6)))(ships.Get(ctx, "a", metav1.GetOptions{}))
	}
	_, err = clientset.FleetV1beta1().Windowses("apart").
		Create(ctx, &fleetv1beta1.Windows{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, metav1.CreateOptions{})
	must(t, err)
	list, err := clientset.FleetV1beta1().Windowses("apart").List(ctx, metav1.ListOptions{})
	must(t, err)
	same(t, "the items of a list kind with another name", len(list.Items), 1)
}

func checkReadsAndWrites(t *testing.T, clientset fleetclient.Interface) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	factory := externalversions.NewSharedInformerFactory(clientset, 0)
	defer factory.Shutdown()
	defer stop()
	ships, informer := clientset.FleetV1().Ships("team"), factory.Fleet().V1().Ships()
	lister := informer.Lister().Ships("team")
	ship, err := ships.Create(ctx, &fleetv1.Ship{ObjectMeta: metav1.ObjectMeta{Name: "a"}}, metav1.CreateOptions{})
	must(t, err)
	factory.StartWithContext(ctx)
	must(t, factory.WaitForCacheSyncWithContext(ctx).Err)
	listed, err := lister.List(labels.Everything())
	must(t, err)
	same(t, "the ships in the cache", len(listed), 1)

	ship.Status.Crew = new(int32(3))
	_, err = ships.UpdateStatus(ctx, ship, metav1.UpdateOptions{})
	must(t, err)
	patch := []byte(`{"spec": {"crew": 4}}`)
	ship, err = ships.Patch(ctx, "a", "application/merge-patch+json", patch, metav1.PatchOptions{})
	must(t, err)
	scale, err := ships.GetScale(ctx, ship.Name, metav1.GetOptions{})
	must(t, err)
	same(t, "the scale", []int32{scale.Spec.Replicas, scale.Status.Replicas}, []int32{4, 3})
	scale.Spec.Replicas = 5
	_, err = ships.UpdateScale(ctx, "a", scale, metav1.UpdateOptions{})
	must(t, err)
	apiserver.Eventually(t, "the watch", func() bool {
		cached, err := lister.Get("a")
		return err == nil && cached.Spec.Crew != nil && *cached.Spec.Crew == 5
	})

	clusterScoped := &fleetv1.Test{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	_, err = clientset.FleetV1().Tests().Create(ctx, clusterScoped, metav1.CreateOptions{})
	must(t, err)
}

// checkApplies has two managers share a list, and one of them extract, change and apply again.
func checkApplies(
	t *testing.T, namespace string, apply func(*applyv1.ShipApplyConfiguration, string) (*fleetv1.Ship, error),
) {
	t.Helper()
	ship := func(spec *applyv1.ShipSpecApplyConfiguration) *applyv1.ShipApplyConfiguration {
		return applyv1.Ship("a", namespace).WithSpec(spec)
	}
	deck := func(name string) *applyv1.DeckApplyConfiguration { return applyv1.Deck().WithName(name) }
	_, err := apply(ship(applyv1.ShipSpec().WithCrew(0).WithArmed(false).WithFlags().WithPort("Hull").
		WithDecks(deck("upper").WithCabins(1))), "first")
	must(t, err)
	stored, err := apply(ship(applyv1.ShipSpec().WithDecks(deck("upper").WithLevel(2), deck("lower"))), "second")
	must(t, err)
	_, err = apply(ship(applyv1.ShipSpec().WithDecks(deck("upper").WithCabins(9))), "second")
	same(t, "a conflict", apierrors.IsConflict(err), true)

	own, err := applyv1.ExtractShip(stored, "first")
	must(t, err)
	own.Spec.Port = nil
	stored, err = apply(own.WithLabels(map[string]string{"a": "b"}), "first")
	must(t, err)
	text, err := json.Marshal(stored.Spec)
	must(t, err)
	same(t, "the spec", string(text),
		`{"crew":0,"armed":false,"flags":[],"decks":[{"name":"upper","cabins":1,"level":2},{"name":"lower"}]}`)
}

package e2e

import (
	"context"
	"encoding/json"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	clientfake "sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	fleetv1 "github.com/kindsmith/kindsmith/golden/cases/clients/api/fleet/v1"
	fleetinstall "github.com/kindsmith/kindsmith/golden/cases/clients/api/install"
	"github.com/kindsmith/kindsmith/golden/cases/clients/client/applyconfiguration"
	applyv1 "github.com/kindsmith/kindsmith/golden/cases/clients/client/applyconfiguration/fleet/v1"
	fleetclient "github.com/kindsmith/kindsmith/golden/cases/clients/client/clientset/versioned"
	"github.com/kindsmith/kindsmith/golden/cases/clients/client/clientset/versioned/fake"
	"github.com/kindsmith/kindsmith/golden/cases/clients/client/informers/externalversions"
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

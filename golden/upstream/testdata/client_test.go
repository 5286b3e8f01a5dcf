package client

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	markersv1 "github.com/kindsmith/kindsmith/golden/cases/go-markers/api/markers/v1"
	databasev1 "github.com/kindsmith/kindsmith/golden/cases/mysql/api/database/v1"
	apply "github.com/kindsmith/kindsmith/golden/client/applyconfiguration/database/v1"
	"github.com/kindsmith/kindsmith/golden/client/clientset/versioned/fake"
	informers "github.com/kindsmith/kindsmith/golden/client/informers/externalversions"
)

func TestInformerListsWhatTheClientHas(t *testing.T) {
	client := fake.NewSimpleClientset(&databasev1.MySQL{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "db"}})
	factory := informers.NewSharedInformerFactory(client, 0)
	lister := factory.Database().V1().MySQLs().Lister()
	factory.Start(t.Context().Done())
	factory.WaitForCacheSync(t.Context().Done())
	if _, err := lister.MySQLs("a").Get("db"); err != nil {
		t.Error(err)
	}
}

func TestClientUsesThePluralOfTheCRD(t *testing.T) {
	client := fake.NewSimpleClientset()
	if _, err := client.MarkersV1().Policies("a").List(t.Context(), metav1.ListOptions{}); err != nil {
		t.Fatal(err)
	}
	if got := client.Actions()[0].GetResource(); got != markersv1.PolicyGVR {
		t.Errorf("the client asks for %v, want %v", got, markersv1.PolicyGVR)
	}
}

func TestApplyConfigurationNamesTheKind(t *testing.T) {
	if got, want := *apply.MySQL("db", "a").APIVersion, databasev1.GroupVersion.String(); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

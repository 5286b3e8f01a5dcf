package gotypes

import (
	"bytes"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/generator/internal/gomod"
)

func TestCatalogIsCurrent(t *testing.T) {
	module, err := gomod.Find(".")
	if err != nil {
		t.Fatal(err)
	}
	if version, _ := module.Version("k8s.io/api"); !strings.HasPrefix(version, CatalogRelease+".") {
		t.Errorf("go.mod has k8s.io/api %s, and CatalogRelease is %s", version, CatalogRelease)
	}
	built, err := BuildCatalog(".")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range built {
		if got, _ := catalog.ReadFile("catalog/" + name); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run `make catalog`", name)
		}
	}
	if embedded, _ := catalog.ReadDir("catalog"); len(embedded) != len(built) {
		t.Errorf("the catalog has %d files for %d packages", len(embedded), len(built))
	}
}

package typereader

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// vendored is a module whose k8s.io/api has a version, and a field, of the test's choice.
func vendored(version, field string) string {
	return goMod + "require k8s.io/api " + version + `
-- vendor/modules.txt --
# k8s.io/api ` + version + `
## explicit; go 1.26
k8s.io/api/core/v1
-- vendor/k8s.io/api/core/v1/types.go --
package v1
type Toleration struct{ A string 'json:"` + field + `"' }
`
}

func tolerationFields(t *testing.T, dir string) string {
	t.Helper()
	return strings.Join(loadPackage(t, dir, "k8s.io/api/core/v1").Decl("Toleration").Schema.Get("properties").Keys(), " ")
}

func TestTheCatalogServesItsOwnReleaseWithoutTheGoCommand(t *testing.T) {
	t.Setenv("PATH", "")
	sameRelease := t.TempDir()
	writeFiles(t, sameRelease, vendored(CatalogRelease+".99", "unread"))
	for _, dir := range []string{sameRelease, t.TempDir()} {
		if got := tolerationFields(t, dir); got != "key operator value effect tolerationSeconds" {
			t.Errorf("got the fields %q", got)
		}
	}
}

func TestAnotherReleaseIsReadFromSourceAndCachedByVersion(t *testing.T) {
	if testing.Short() {
		t.Skip("loads the Kubernetes libraries from source")
	}
	dir, cache := t.TempDir(), t.TempDir()
	t.Setenv("KINDSMITH_CACHE", cache)
	expect := func(when, want string) {
		t.Helper()
		if got := tolerationFields(t, dir); got != want {
			t.Errorf("%s: got %q, want %q", when, got, want)
		}
	}
	writeFiles(t, dir, vendored("v0.30.0", "first"))
	expect("first run", "first")
	writeFiles(t, dir, vendored("v0.30.0", "second"))
	expect("same version", "first")

	files, _ := filepath.Glob(filepath.Join(cache, "*.entry"))
	if len(files) != 1 || os.Truncate(files[0], 60) != nil {
		t.Fatalf("the cache holds %v", files)
	}
	expect("damaged cache", "second")
	writeFiles(t, dir, vendored("v0.30.1", "third"))
	expect("new version", "third")
	writeFiles(t, dir, vendored("v0.30.1", "fourth"))
	t.Setenv("KINDSMITH_CACHE", "off")
	expect("no cache", "fourth")
}

func TestOneBadPackageDoesNotFailTheOthers(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, goMod+"-- good/a.go --\npackage good\ntype A string\n"+
		"-- bad/a.go --\npackage bad\ntype\n-- tool/a.go --\npackage main\n")
	source := NewSource(dir, nil)
	problems := map[string]string{
		"example.com/m/bad": "a.go:2", "example.com/m/tool": "program", "example.com/m/missing": "example.com/m/missing",
		"./good": "not an import path", "example.com/m/...": "not an import path", "std": "not an import path",
		"-x": "not an import path",
	}
	for path := range problems {
		source.Expect(path)
	}
	if pkg, err := source.Package("example.com/m/good"); err != nil || pkg.Decl("A") == nil || pkg.Decl("B") != nil {
		t.Errorf("got %v, %v", pkg, err)
	}
	for path, want := range problems {
		if _, err := source.Package(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestTheCatalogIsUpToDate(t *testing.T) {
	if testing.Short() {
		t.Skip("loads the Kubernetes libraries from source")
	}
	if version, _ := NewSource(".", nil).module.Version("k8s.io/api"); !strings.HasPrefix(version, CatalogRelease+".") {
		t.Errorf("go.mod has k8s.io/api %s, and CatalogRelease is %s", version, CatalogRelease)
	}
	files, err := BuildCatalog(".")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, _ := catalog.ReadFile("catalog/" + name); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run `make catalog`", name)
		}
	}
	if stored, _ := catalog.ReadDir("catalog"); len(stored) != len(files) {
		t.Errorf("the catalog has %d files, want %d", len(stored), len(files))
	}
}

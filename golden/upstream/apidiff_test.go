package upstream

import (
	"go/types"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	gopackages "golang.org/x/tools/go/packages"
)

const clients = "cases/clients/client"

func loadClients(t *testing.T, dir string) map[string]*types.Package {
	t.Helper()
	config := &gopackages.Config{Dir: dir, Mode: gopackages.NeedName | gopackages.NeedTypes}
	loaded, err := gopackages.Load(config, "./"+clients+"/...")
	if err != nil || len(loaded) == 0 || gopackages.PrintErrors(loaded) > 0 {
		t.Fatalf("the clients in %s do not load: %v", dir, err)
	}
	byPath := map[string]*types.Package{}
	for _, pkg := range loaded {
		if !slices.Contains(strings.Split(pkg.PkgPath, "/"), "internal") {
			byPath[pkg.PkgPath] = pkg.Types
		}
	}
	return byPath
}

// TestClientsHaveUpstreamsAPI allows no difference but Extract, for which upstream needs an OpenAPI document, and the
// JSON that a configuration keeps for it.
func TestClientsHaveUpstreamsAPI(t *testing.T) {
	t.Parallel()
	dir := copyModule(t)
	if err := os.RemoveAll(filepath.Join(dir, clients)); err != nil {
		t.Fatal(err)
	}
	generateClients(t, dir, clients, []string{
		"clients/api/fleet/v1", "clients/api/fleet/v1beta1", "clients/api/drydock/v1", "clients/api/shared/common",
	})
	// Go would take these for a test and for code of another system.
	for _, pattern := range []string{"typed/*/*/fake/fake_test.go", "typed/*/*/fake/fake_windows.go"} {
		names, _ := filepath.Glob(filepath.Join(dir, clients, "clientset/versioned", pattern))
		for _, name := range names {
			if err := os.Rename(name, strings.TrimSuffix(name, ".go")+"_kind.go"); err != nil {
				t.Fatal(err)
			}
		}
	}
	// Upstream takes a package of shared types for a group, which it is not.
	root := filepath.Join(dir, clients, "applyconfiguration/utils.go")
	text, err := os.ReadFile(root)
	if err == nil {
		err = os.WriteFile(root, regexp.MustCompile(`(?m)^.*common.*\n`).ReplaceAll(text, nil), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	theirs, ours := loadClients(t, dir), loadClients(t, "..")
	if got, want := slices.Sorted(maps.Keys(ours)), slices.Sorted(maps.Keys(theirs)); !slices.Equal(got, want) {
		t.Fatalf("the packages are\n%s\nand upstream's\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	allowed := regexp.MustCompile(`^(Extract\w+|.*\.(ExtractedJSON|MarshalJSON|UnmarshalJSON)): added$`)
	for path, pkg := range theirs {
		for _, change := range apidiff.Changes(pkg, ours[path]).Changes {
			if !allowed.MatchString(change.Message) {
				t.Errorf("%s: %s", strings.TrimPrefix(path, module+"/"+clients), change.Message)
			}
		}
	}
}

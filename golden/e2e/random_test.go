package e2e

import (
	"os"
	"path"
	"path/filepath"
	"testing"

	"github.com/kindsmith/kindsmith/generator"
	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
)

// TestRandomSpecsInstall shows that what generates, installs.
func TestRandomSpecsInstall(t *testing.T) {
	t.Parallel()
	const count = 20
	dir, crds := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/random\n"), 0o600))
	for seed := range uint64(count) {
		spec := filepath.Join(dir, "kindsmith.yaml")
		must(t, os.WriteFile(spec, specs.Random(seed), 0o600))
		result, err := generator.Generate(spec)
		must(t, err)
		if result.Failed() {
			t.Fatalf("seed %d: %v", seed, result.Diagnostics)
		}
		for _, file := range result.Files {
			if path.Ext(file.Path) == ".yaml" {
				must(t, os.WriteFile(filepath.Join(crds, path.Base(file.Path)), file.Content, 0o600))
			}
		}
	}
	apiserver.Start(t).Install(t, apiserver.ReadCRDs(t, crds)...)
}

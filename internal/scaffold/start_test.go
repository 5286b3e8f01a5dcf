package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

func TestNewModulesGetOurOwnVersions(t *testing.T) {
	own, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"\ngo " + goVersion, apimachinery + " " + apimachineryVersion} {
		if !strings.Contains(string(own), want) {
			t.Errorf("go.mod does not say %q: update the constants in start.go", want)
		}
	}
}

func TestStarterLoadsWithAnyName(t *testing.T) {
	for _, target := range []Target{
		{"database.example.com", "v1", "MySQL"}, {"1.2", "null", "True"}, {"load-gen.example.com", "v2alpha1", "N"},
	} {
		text := starter{Target: target, Format: spec.FormatVersion}.render("spec")
		kind := projecttest.Load(t, text).API.Resources()[0].Versions[0]
		if got := (Target{kind.Resource.Group, kind.Version(), kind.Resource.Kind}); got != target {
			t.Errorf("got %v, want %v", got, target)
		}
	}
}

func TestStarterLoadsWithItsExamplesSwitchedOn(t *testing.T) {
	text := starter{Target: Target{"a.example.com", "v1", "A"}, Format: spec.FormatVersion}.render("spec")
	text = strings.NewReplacer("# docs:", "docs:", "# samples:", "samples:", "# types:", "types:", "\n#   ", "\n  ").
		Replace(text)
	loaded := projecttest.Load(t, text)
	every := loaded.Spec.Documents[0].Node.Get("types", "Backup", "properties", "every")
	if loaded.API.Output.Docs == "" || every == nil {
		t.Errorf("the examples are not on in:\n%s", text)
	}
}

func TestCreateLeavesNothingAfterAFailure(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "taken"), []byte("mine"), 0o644); err != nil {
		t.Fatal(err)
	}
	start := &Start{Files: []output.File{{Path: "deep/down/new"}, {Path: "taken"}}}
	if _, err := start.Create(dir); !os.IsExist(err) {
		t.Fatalf("got %v, want a file that exists", err)
	}
	entries, _ := os.ReadDir(dir)
	if kept, _ := os.ReadFile(filepath.Join(dir, "taken")); len(entries) != 1 || string(kept) != "mine" {
		t.Errorf("left %v, with %q", entries, kept)
	}
}

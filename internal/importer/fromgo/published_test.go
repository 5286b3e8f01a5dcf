package fromgo

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
)

var (
	published         = flag.String("module", "", "a published module to import, as path@version")
	publishedPackages = flag.String("packages", "...", "its API packages, as patterns from the module's root")
	controllerGenPath = flag.String("controller-gen", "controller-gen", "the program to compare with")
)

// It downloads the module, so only `make import-go` runs it.
func TestPublishedModule(t *testing.T) {
	if *published == "" {
		t.Skip("needs -module")
	}
	dir := t.TempDir()
	run := func(program string, args ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir = dir
		if out, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
	modulePath, version, _ := strings.Cut(*published, "@")
	var patterns []string
	for pattern := range strings.FieldsSeq(*publishedPackages) {
		patterns = append(patterns, modulePath+"/"+pattern)
	}
	run("go", "mod", "init", "example.com/scratch")
	for _, pattern := range patterns {
		run("go", "get", pattern+"@"+version)
	}

	result := mustImport(t, dir, patterns...)
	expectOnlyMarkerWarnings(t, result)
	follow(t, dir, result)
	ours := generate(t, dir, render.Options{})
	run("go", "vet", "-mod=mod", "./...")

	args := []string{"crd:allowDangerousTypes=true,generateEmbeddedObjectMeta=true", "output:crd:dir=theirs"}
	for path := range result.Copied {
		args = append(args, "paths="+path)
	}
	run(*controllerGenPath, args...)
	theirs, err := os.ReadDir(filepath.Join(dir, "theirs"))
	must(t, err)
	if len(theirs) != len(ours.CRDs) {
		t.Errorf("%d CRDs, and controller-gen writes %d: %v", len(ours.CRDs), len(theirs), theirs)
	}
	for _, definition := range ours.CRDs {
		name := definition.FileName()
		want := readCRD(filepath.Join(dir, "theirs", name))
		got := readCRD(filepath.Join(dir, ours.API.Output.CRDDirectory(), name))
		if want == nil || got == nil {
			t.Fatalf("%s is missing, or is not one CRD", name)
		}
		for _, difference := range want.Differences(got) {
			t.Errorf("%s: %s", name, difference)
		}
	}
	t.Logf("%s: %d CRDs from %d packages", *published, len(ours.CRDs), len(result.Copied))
}

// readCRD returns nil unless a file holds one CRD.
func readCRD(file string) *openapi.CRD {
	objects, _ := manifest.Reader{Sources: diag.Sources{}, Diags: new(diag.List)}.Read(file)
	if len(objects) != 1 || objects[0].Node.Get("spec") == nil {
		return nil
	}
	crd, _ := openapi.DecodeCRD(manifest.Authored(objects[0]))
	return crd
}

package e2e

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindsmith/kindsmith/generator"
	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/golden/cases"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
)

var (
	releasesDir  = flag.String("releases", "", "a directory with one for each release, which has kube-apiserver and etcd")
	releaseSeeds = flag.Uint64("release-seeds", 10, "the number of random specs for each release")
)

// TestReleases puts the CRDs for each target before a real server of that release.
func TestReleases(t *testing.T) {
	if *releasesDir == "" {
		t.Skip("needs -releases: run `make test-releases`")
	}
	flat, _ := filepath.Glob(filepath.Join(*releasesDir, "*", "kube-apiserver"))
	nested, _ := filepath.Glob(filepath.Join(*releasesDir, "*", "bin", "kube-apiserver"))
	if len(flat)+len(nested) == 0 {
		t.Fatalf("no directory in %s has a kube-apiserver", *releasesDir)
	}
	for _, program := range slices.Concat(flat, nested) {
		name, _ := filepath.Rel(*releasesDir, program)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			j := judge{apiserver.StartRelease(t, filepath.Dir(program))}
			for _, c := range cases.All {
				t.Run(c.Name, func(t *testing.T) { j.check(t, copyCase(t, c.Name)) })
			}
			for seed := range *releaseSeeds {
				t.Run(fmt.Sprint("random", seed), func(t *testing.T) { j.check(t, writeSpec(t, specs.Random(seed))) })
			}
			for _, probe := range readProbes(t) {
				t.Run(probe.name, func(t *testing.T) { j.check(t, writeSpec(t, probe.spec)) })
			}
			t.Run("validate", j.checkValidate)
			t.Run("guards", j.checkGuards)
			t.Run("extract and apply", func(t *testing.T) { checkExtract(t, j.Server) })
			t.Run("default guards", j.checkDefaultGuards)
			t.Run("immutable", j.checkImmutable)
			t.Run("equal versions", j.checkEqualVersions)
			t.Run("helm", j.checkHelm)
		})
	}
}

// judge is a real server of an older release.
type judge struct{ *apiserver.Server }

func writeSpec(t *testing.T, spec []byte) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/m\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "kindsmith.yaml"), spec, 0o600))
	return filepath.Join(dir, "kindsmith.yaml")
}

// copyCase copies a spec of specs/, with the hand-written Go that it may need, and returns the path of the copy.
func copyCase(t *testing.T, name string) string {
	t.Helper()
	root := t.TempDir()
	dir := filepath.Join(root, "cases", name)
	must(t, errors.Join(os.CopyFS(dir, os.DirFS("../../specs/"+name)), os.CopyFS(dir, os.DirFS("../cases/"+name))))
	for _, file := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile("../" + file)
		must(t, err)
		must(t, os.WriteFile(filepath.Join(root, file), text, 0o600))
	}
	return filepath.Join(dir, "kindsmith.yaml")
}

type probe struct {
	name string
	spec []byte
}

// readProbes returns a spec for each line of testdata/release-probes.txt.
func readProbes(t *testing.T) []probe {
	t.Helper()
	text, err := os.ReadFile("testdata/release-probes.txt")
	must(t, err)
	var probes []probe
	for i, line := range strings.Split(string(text), "\n") {
		if line != "" && !strings.HasPrefix(line, "#") {
			probes = append(probes, probe{fmt.Sprint("line", i+1),
				fmt.Appendf(nil, "kindsmith: v1\ngroup: probe%d.example.com\nversion: v1\nkinds:\n  Probe: %s\n", i, line)})
		}
	}
	return probes
}

var formatKey = regexp.MustCompile(`(?m)^kindsmith: v1$|"kindsmith": "v1",`)

// generateFor gives a spec a target, and returns its CRDs and its diagnostics.
func generateFor(t *testing.T, spec, release string) ([]*apiextensionsv1.CustomResourceDefinition, *generator.Result) {
	t.Helper()
	text, err := os.ReadFile(spec)
	must(t, err)
	text = regexp.MustCompile(`(?m)^"?kubernetes"?: .*$|"kubernetes": "[0-9.]+",`).ReplaceAll(text, nil)
	end, key := formatKey.FindIndex(text)[1], "\n\"kubernetes\": \""+release+"\""
	if text[end-1] == ',' {
		key += ","
	}
	must(t, os.WriteFile(spec, slices.Insert(text, end, []byte(key)...), 0o600))
	result, err := generator.Generate(spec)
	must(t, err)
	crds := map[string]*apiextensionsv1.CustomResourceDefinition{}
	for _, file := range result.Files {
		if path.Ext(file.Path) == ".yaml" && !strings.Contains(file.Path, "/templates/") {
			for _, crd := range apiserver.ParseCRDs(t, file.Content) {
				crds[crd.Name] = crd
			}
		}
	}
	return slices.Collect(maps.Values(crds)), result
}

// check shows that the CRDs for the server's release install whole, or that the server has kindsmith's complaint too.
func (j judge) check(t *testing.T, spec string) {
	t.Helper()
	crds, result := generateFor(t, spec, j.Release)
	if !result.Failed() {
		if len(crds) == 0 {
			t.Fatal("the spec gives no CRD")
		}
		isIgnored := func(d generator.Diagnostic) bool { return d.Code == "ignored-by-release" }
		warned := slices.ContainsFunc(result.Diagnostics, isIgnored)
		for _, crd := range crds {
			created, err := j.CRDs.Create(t.Context(), crd, dryRun)
			must(t, err)
			if lost := cmp.Diff(crd.Spec.Versions, created.Spec.Versions); lost != "" && !warned {
				t.Errorf("the server changes %s (-sent +stored):\n%s", crd.Name, lost)
			}
		}
		return
	}
	crds, newest := generateFor(t, spec, "1.37")
	if newest.Failed() {
		t.Fatalf("the spec fails on every release: %v", newest.Diagnostics)
	}
	if !slices.ContainsFunc(crds, func(crd *apiextensionsv1.CustomResourceDefinition) bool {
		_, err := j.CRDs.Create(t.Context(), crd, dryRun)
		return apierrors.IsInvalid(err)
	}) {
		if j.Release == "1.29" && onlyQuantitiesCostTooMuch(t, spec, crds) {
			t.Skip("the CRD must install on 1.30 too, where quantities cost more")
		}
		t.Errorf("the server accepts what kindsmith refuses: %v", result.Diagnostics)
	}
}

// onlyQuantitiesCostTooMuch reports whether the CRDs of a spec parse quantities, and each error on 1.30 is about cost.
func onlyQuantitiesCostTooMuch(t *testing.T, spec string, crds []*apiextensionsv1.CustomResourceDefinition) bool {
	t.Helper()
	text, err := json.Marshal(crds)
	must(t, err)
	_, result := generateFor(t, spec, "1.30")
	isOtherError := func(d generator.Diagnostic) bool { return d.Severity == "error" && d.Code != "cel-cost" }
	return strings.Contains(string(text), "quantity(") &&
		result.Failed() && !slices.ContainsFunc(result.Diagnostics, isOtherError)
}

var dryRun = metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}

// checkValidate shows that validate follows its target.
func (j judge) checkValidate(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/validate")))
	spec := filepath.Join(dir, "kindsmith.yaml")
	if j.Release == "1.29" {
		// That release lacks optionalOldSelf, so the one rule that has it is left out.
		text, err := os.ReadFile(spec)
		must(t, err)
		must(t, os.WriteFile(spec, regexp.MustCompile(`.*optionalOldSelf.*\n`).ReplaceAll(text, nil), 0o600))
	}
	crds, result := generateFor(t, spec, j.Release)
	if result.Failed() {
		t.Fatal(result.Diagnostics)
	}
	installWithUncheckedVersion(t, j.Server, crds)
	compareResults(t, j.Server, dir, apiserver.ReadObjects(t, filepath.Join(dir, "resources.yaml")), 200)
}

// checkGuards tries the values that Go cannot decode.
func (j judge) checkGuards(t *testing.T) {
	crds, _ := generateFor(t, copyCase(t, "target"), j.Release)
	j.Install(t, crds...)
	checkRejected(t, j.Server, apiserver.ReadObjects(t, "../../specs/target/rejected.yaml"))
	for _, object := range apiserver.ReadObjects(t, "../../specs/target/accepted.yaml") {
		_, err := j.DryRun(t.Context(), object)
		must(t, err)
	}
}

package breaking_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kindsmith/kindsmith/internal/check/breaking"
	"github.com/kindsmith/kindsmith/internal/check/lint"
	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/testutil/importtest"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

var corpus = flag.String("corpus", "", "a directory of projects, each with its CRDs in crds/")

func TestPlainCRDsHaveTheFindingsOfTheirSpec(t *testing.T) {
	for _, name := range []string{"mysql", "language", "workload", "go-markers", "versions"} {
		t.Run(name, func(t *testing.T) {
			compareWithSpec(t, filepath.Join("../../../golden/cases", name, "config/crd/bases"))
		})
	}
}

func TestPlainCRDsOnTheCorpus(t *testing.T) {
	for _, dir := range projecttest.CorpusCRDs(t, *corpus) {
		t.Run(filepath.Base(filepath.Dir(dir)), func(t *testing.T) { compareWithSpec(t, dir) })
	}
}

// compareWithSpec loads, lints and compares CRDs as they are, and as the spec that is imported from them.
func compareWithSpec(t *testing.T, dir string) {
	plain, err := compile.LoadCRDs([]string{dir}, compile.Options{})
	if err != nil || plain.Failed() {
		t.Fatal(err, diag.Text(plain.Report(), false))
	}
	spec := importtest.Load(t, dir)
	spec.API.Waivers = nil
	for _, pkg := range spec.API.Packages {
		for _, kind := range pkg.Kinds {
			// A spec knows which of its keywords are guards, and reports them all as one finding.
			kind.Type.Schema.Reach(map[*model.Schema]bool{}, func(s *model.Schema) { s.Guard = nil })
		}
	}
	baseline := &breaking.Baseline{}
	random := rand.New(rand.NewPCG(1, 2))
	for _, definition := range plain.CRDs {
		baseline.CRDs = append(baseline.CRDs, changedAtRandom(definition.Normalize(), random))
	}
	for _, p := range []*compile.Project{plain, spec} {
		lint.Run(p)
		breaking.Compare(baseline, p, nil)
	}

	got, want := map[string]bool{}, map[string]bool{}
	for _, d := range plain.Report() {
		if !strings.HasPrefix(d.Pos.File, filepath.Clean(dir)) || d.Source == "" {
			t.Errorf("%s is at %s, which is no line of the CRDs", d.Message, d.Pos)
		}
		got[gist(d)] = true
	}
	for _, d := range spec.Report() {
		if !slices.Contains([]diag.Code{diag.LostZero, diag.GoLoss, diag.Canonical}, d.Code) {
			want[gist(d)] = true
		}
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))); diff != "" || len(got) == 0 {
		t.Errorf("the findings differ (-spec +CRDs), or there are none:\n%s", diff)
	}
	t.Logf("%d distinct findings", len(got))
}

// gist is a finding without its place, because a spec has one line for all the uses of a named type.
func gist(d diag.Diagnostic) string {
	if explanation, _ := diag.Explain(d.Code); explanation.Area == diag.AreaBreaking {
		_, change, _ := strings.Cut(d.Message, ": ")
		return fmt.Sprint(d.Code, " ", change)
	}
	if d.Code == diag.LossyConversion {
		// The two versions that it names follow from `extends` in a spec.
		return fmt.Sprint(d.Code, " ", strings.Fields(d.Message)[0])
	}
	return fmt.Sprint(d.Code, " ", d.Message)
}

// changedAtRandom returns an earlier state of a CRD, in which some schemas were looser or different.
func changedAtRandom(crd *openapi.CRD, random *rand.Rand) *openapi.CRD {
	changes := []func(*openapi.Schema){
		func(s *openapi.Schema) { s.Required, s.Rules = nil, nil },
		func(s *openapi.Schema) { s.Enum, s.Pattern, s.Default = nil, "", nil },
		func(s *openapi.Schema) { s.Maximum, s.Minimum, s.MaxLength, s.MaxItems = nil, nil, nil, nil },
		func(s *openapi.Schema) { s.ListType, s.MapType, s.Format, s.Nullable = "", "", "", true },
		func(s *openapi.Schema) { s.SetProperty("gone", &openapi.Schema{Type: "string"}) },
	}
	for _, version := range crd.Spec.Versions {
		crd.Schemas[version.Name].Walk(func(_ openapi.Path, s *openapi.Schema) bool {
			changes[random.IntN(len(changes))](s)
			return true
		})
	}
	return crd
}

package promises

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"cmp"
	"math/rand/v2"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/exp/apidiff"

	"github.com/kindsmith/kindsmith/internal/check/breaking"
	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/randobject"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

var changes = flag.Int("changes", 100, "random changes to try on `breaking`")

// TestWhatBreakingPassesBreaksNothing changes random specs at random. Where `breaking` has no finding, the server's
// validators must keep each object as it was, and apidiff must find no break. golden/e2e asks a real server too.
func TestWhatBreakingPassesBreaksNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it type-checks many packages")
	}
	passed, unconfirmed, found := 0, map[diag.Code]int{}, 0
	for seed := range uint64(*changes) {
		before := specs.Random(seed / 10)
		after := specs.Changed(before, seed)
		old, p := projecttest.Load(t, string(before)), projecttest.Try(t, string(after))
		if p.Failed() {
			continue
		}
		witness := cmp.Or(brokenObject(old, p, seed), brokenGo(t, old, p))
		p.Diags = new(diag.List)
		breaking.Compare(breaking.Of(old), p, nil)
		switch findings := p.Diags.Sorted(); {
		case len(findings) == 0 && witness != "":
			t.Errorf("seed %d has no finding, but %s\n%s", seed, witness, gocmp.Diff(string(before), string(after)))
		case len(findings) == 0:
			passed++
		case witness == "" && p.Failed():
			unconfirmed[findings[0].Code]++
		default:
			found++
		}
	}
	t.Logf("%d changes passed, and %d had findings with a witness or only warnings; errors without a witness: %v",
		passed, found, unconfirmed)
	if passed < *changes/10 || found < *changes/20 {
		t.Error("the changes try too little")
	}
}

// brokenObject describes a stored object that the new CRD refuses or changes, or returns "".
func brokenObject(old, p *compile.Project, seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, 2))
	for i, crd := range old.CRDs {
		if i >= len(p.CRDs) {
			return "a kind is gone"
		}
		before, after := server.NewValidator(crd.CRD, 0), server.NewValidator(p.CRDs[i].CRD, 0)
		for range 30 {
			object := randobject.New(crd.Schemas["v1"], rng)
			object["apiVersion"], object["kind"] = crd.Spec.Group+"/v1", crd.Spec.Names.Kind
			was := before.Create(object)
			if !was.Accepted() || !before.Create(was.Stored).Accepted() {
				continue
			}
			for _, sent := range []jsonval.Object{object, was.Stored} {
				if now := after.Create(sent); !now.Accepted() || !holds(now.Stored, was.Stored) {
					return fmt.Sprintf("%s gives %s %v", jsonval.Text(sent), jsonval.Text(now.Stored), now.Problems)
				}
			}
		}
	}
	return ""
}

// holds reports whether a value has all that another has. It may have more fields.
func holds(value, other any) bool {
	switch other := other.(type) {
	case jsonval.Object:
		for name, field := range other {
			if !holds(jsonval.Get[any](value, name), field) {
				return false
			}
		}
		return jsonval.Get[jsonval.Object](value) != nil
	case []any:
		return slices.EqualFunc(jsonval.Get[[]any](value), other, holds)
	}
	return jsonval.Equal(value, other)
}

// brokenGo returns the first incompatible change that apidiff finds, or "".
func brokenGo(t *testing.T, old, p *compile.Project) string {
	load := func(p *compile.Project) *apidiff.Module {
		sources := map[string][]byte{}
		for _, file := range render.Files(p, render.Options{}) {
			if !strings.HasSuffix(file.Path, "_test.go") {
				sources["example.com/m/"+file.Path] = file.Content
			}
		}
		packages, err := projecttest.CheckPackages(sources)
		if err != nil {
			t.Fatal(err)
		}
		return &apidiff.Module{Path: "example.com/m", Packages: slices.Collect(maps.Values(packages))}
	}
	for _, change := range apidiff.ModuleChanges(load(old), load(p)).Changes {
		// Nobody compares these structs with ==, and any new list would count.
		if !change.Compatible && !strings.Contains(change.Message, "old is comparable") {
			return "apidiff says " + change.Message
		}
	}
	return ""
}

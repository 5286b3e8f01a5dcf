package crd_test

import (
	"slices"
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
)

func TestLeavingOutRepeatsKeepsTheResult(t *testing.T) {
	if testing.Short() {
		t.Skip("it validates each random CRD twice")
	}
	refused, shortened := 0, 0
	for seed := range uint64(120) {
		crds := projecttest.Try(t, string(specs.Changed(specs.Random(seed/4), seed))).CRDs
		short := crd.WithoutRepeats(crds)
		want := slices.ContainsFunc(crds, func(c *model.CRD) bool { return !crd.IsAccepted(c.CRD) })
		if got := slices.ContainsFunc(short, func(c *openapi.CRD) bool { return !crd.IsAccepted(c) }); got != want {
			t.Errorf("seed %d: refused is %t, want %t", seed, got, want)
		}
		if want {
			refused++
		}
		if len(crds) > 0 && short[0].Size() < crds[0].Size() {
			shortened++
		}
	}
	if refused < 3 || shortened < 10 {
		t.Errorf("only %d were refused, and %d shortened", refused, shortened)
	}
}

package generator

import (
	"testing"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/testutil/markerstest"
)

func TestControllerGenBuildsEqualCRDs(t *testing.T) {
	var projects []*compile.Project
	for _, name := range caseNames(t, specsDir) {
		if p, _ := renderCase(t, specsDir, name); !p.Failed() {
			projects = append(projects, p)
		}
	}
	markerstest.Compare(t, "../golden", projects...)
}

// A patch makes any CRD equal, so this holds the markers to saying all that they can.
func TestMarkersLeaveNoRemainder(t *testing.T) {
	for _, name := range []string{"go-markers", "go-zero-values"} {
		p, _ := renderCase(t, specsDir, name)
		plan := markers.New(p.API)
		for _, definition := range p.CRDs {
			for _, gap := range plan.Gaps(definition) {
				t.Errorf("%s: no marker says %s of %s", name, gap.Keyword, gap.Path)
			}
		}
	}
}

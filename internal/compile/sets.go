package compile

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// buildSets fills in the CRDs of each set.
// Sets with the same gates share their schemas, and the work of validating them.
func (p *Project) buildSets() {
	if p.Failed() {
		return
	}
	if len(p.API.Gates) > 0 {
		p.checkGatedPairs()
		// A mistake under a gate should not wait for the first set that turns it on.
		p.checkGoAgrees(p.WithGates(p.API.GateNames()))
		for _, set := range p.API.Output.Sets {
			p.checkGoAgrees(p.WithGates(set.Gates))
		}
	}
	written := map[string]diag.Pos{}
	for i := range p.API.Output.Sets {
		set := &p.API.Output.Sets[i]
		p.checkKinds(set)
		if !set.MayLeaveProject {
			p.checkInProject(model.Located[string]{Value: set.Path, Pos: set.Pos})
		}
		for _, definition := range p.WithGates(set.Gates).CRDs {
			if set.Kinds == nil || placeIn(set, definition) >= 0 {
				set.CRDs = append(set.CRDs, crd.ForSet(definition, set))
			}
		}
		slices.SortStableFunc(set.CRDs, func(a, b *model.CRD) int { return placeIn(set, a) - placeIn(set, b) })
		crd.CheckSet(set, p.Diags)
		p.checkFiles(set, written)
	}
	crd.CheckSizes(p.API.Output.Sets, p.Diags)
	p.checkInProject(p.API.Output.JSONSchemas)
}

// placeIn returns the index of a CRD's kind in the set's `kinds`, or -1.
func placeIn(set *model.CRDSet, definition *model.CRD) int {
	return slices.IndexFunc(set.Kinds, func(name model.Located[string]) bool {
		return definition.Resource.IsCalled(name.Value)
	})
}

func (p *Project) checkKinds(set *model.CRDSet) {
	var names []string
	for _, resource := range p.API.Resources() {
		names = append(names, resource.Kind, resource.Kind+"."+resource.Group)
	}
	for name := range set.Conversions {
		if !slices.Contains(names, name) {
			p.Diags.Errorf(set.Pos, diag.InvalidValue, "the spec has no kind %q for the set's `conversion`", name).
				WithHint("write Kind, or Kind.group").Suggest(name, names)
		}
	}
	for _, name := range set.Kinds {
		isCalled := func(c *model.CRD) bool { return c.Resource.IsCalled(name.Value) }
		if !slices.Contains(names, name.Value) {
			p.Diags.Errorf(name.Pos, diag.InvalidValue, "the spec has no kind %q", name.Value).
				WithHint("write Kind, or Kind.group").Suggest(name.Value, names)
		} else if !slices.ContainsFunc(p.WithGates(set.Gates).CRDs, isCalled) && !p.Failed() {
			p.Diags.Errorf(name.Pos, diag.Gate, "%s needs a gate that this set does not turn on", name.Value).
				WithHint("add it to the set's `gates`")
		}
	}
}

// checkFiles reports a file that the set would write twice, or that an earlier set writes.
func (p *Project) checkFiles(set *model.CRDSet, written map[string]diag.Pos) {
	for _, definition := range set.CRDs {
		name := set.PathOf(definition)
		other, taken := written[strings.ToLower(name)]
		written[strings.ToLower(name)] = set.Pos
		if taken && other != set.Pos {
			p.Diags.Errorf(set.Pos, diag.OutputPath, "this set and the one at %s would both write %s", other, name).
				WithHint("give each its own `path` or `fileName`")
			return
		} else if taken && !set.OneFile {
			p.Diags.Errorf(set.Pos, diag.OutputPath, "two CRDs would both be %s", name).
				WithHint("put {plural} and {group} in `fileName`")
			return
		}
	}
}

// checkInProject reports an output path that leaves the repository, or else the Go module, in which the spec lies.
func (p *Project) checkInProject(output model.Located[string]) {
	dir, err := filepath.Abs(p.Dir)
	if err != nil || output.Value == "" || filepath.IsLocal(output.Value) {
		return
	}
	if !pathname.Contains(pathname.RepositoryRoot(dir), filepath.Join(dir, output.Value)) {
		p.Diags.Errorf(output.Pos, diag.OutputPath, "%s is outside the project", output.Value).
			WithHint("name a path inside the repository, or inside the Go module if there is none")
	}
}

package breaking

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// setPair is one set of CRDs, before and after.
type setPair struct {
	name    string
	old     *Baseline
	project *compile.Project
}

// setPairs lists what clusters can have been upgraded from and to. It is nil if every set has the whole API.
func setPairs(old *Baseline, p *compile.Project, gates []string) []setPair {
	switch {
	case isWhole(p.API) && (old.API == nil || isWhole(old.API)):
		return nil
	case old.API == nil && gates == nil:
		return []setPair{{"", old, p.Default()}}
	case old.API == nil:
		return []setPair{{"", old, p.WithGates(gates)}}
	case gates != nil:
		// A gate that is no longer declared is on for everyone.
		promoted := missing(old.API.GateNames(), p.API.GateNames())
		before := old.project.WithGates(append(promoted, gates...))
		return []setPair{{"", baselineOf(before, before.CRDs, old.committed), p.WithGates(gates)}}
	}
	var pairs []setPair
	for _, was := range old.API.Output.Sets {
		set := successorSet(was, p.API.Output.Sets)
		after := *p.WithGates(set.Gates)
		if set.Path == was.Path {
			after.CRDs = set.CRDs
		}
		before := baselineOf(old.project.WithGates(was.Gates), was.CRDs, old.committed)
		pairs = append(pairs, setPair{set.Path, before, &after})
	}
	return pairs
}

// isWhole reports whether every set of CRDs has the whole API.
func isWhole(api *model.API) bool {
	choosesKinds := func(set model.CRDSet) bool { return set.Kinds != nil }
	return len(api.Gates) == 0 && !slices.ContainsFunc(api.Output.Sets, choosesKinds)
}

// successorSet returns the set that the users of an old one move to: that of its path, or of its gates, or the first.
func successorSet(was model.CRDSet, sets []model.CRDSet) model.CRDSet {
	for _, follows := range []func(model.CRDSet) bool{
		func(set model.CRDSet) bool { return set.Path == was.Path && set.FileName == was.FileName },
		func(set model.CRDSet) bool { return set.Path == was.Path },
		func(set model.CRDSet) bool { return len(missing(was.Gates, set.Gates)) == 0 },
	} {
		if i := slices.IndexFunc(sets, follows); i >= 0 {
			return sets[i]
		}
	}
	return sets[0]
}

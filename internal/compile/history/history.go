// Package history takes the resolved versions of each kind, and records in the model how they relate: which are
// neighbours, the parsed paths of their moves, and which field is which. Conversion code, the check for breaking
// changes and the reference pages all read that.
//
// It checks `moved` and `computed` (rules.go), pairs the fields of two structs (match.go), and decides how each pair
// of values converts (values.go).
package history

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// Each pair of versions of a kind gets functions, so both are bounded.
const (
	maxVersions    = 32
	maxConversions = 20_000
)

// Build records the history of every resource, and reports wrong `moved` and `computed` paths and likely mistakes.
// dir is the spec's directory.
func Build(api *model.API, dir string, diags *diag.List) {
	// Emitters do not run after an error, and only stated paths can give another.
	onlyPaths := diags.Errors() > 0
	conversions := 0
	for _, group := range api.Groups {
		hasHook := userHooks(dir, group.Conversion)
		// The kinds of one conversion package share functions and hooks.
		converting := newPairer(hasHook, diags)
		for _, resource := range group.Resources {
			findNeighbours(resource)
			if resource.Broken() || onlyPaths && !slices.ContainsFunc(resource.Versions, hasRules) {
				continue
			}
			versions := len(resource.Versions)
			wanted := conversions + versions*(versions-1)
			fits := versions <= maxVersions && wanted <= maxConversions
			if !resource.Converts {
				var found diag.List
				own := newPairer(hasHook, &found)
				own.linkVersions(resource)
				own.markLossy()
				resource.Converts = resource.MayConvert && fits && len(own.hooks)+found.Errors() == 0
				if !resource.Converts {
					diags.Merge(&found)
					checkMistakes(resource, diags)
					continue
				}
				resource.Links = nil
			}
			if !fits {
				reportLimit(resource, diags)
				return
			}
			conversions = wanted
			converting.linkVersions(resource)
			checkMistakes(resource, diags)
		}
		converting.markLossy()
		group.StructPairs, group.Hooks = converting.pairs, converting.hooks
	}
}

func reportLimit(resource *model.Resource, diags *diag.List) {
	limit := fmt.Sprintf("%d versions that convert to each other", maxVersions)
	if len(resource.Versions) <= maxVersions {
		limit = fmt.Sprintf("%d conversions in one spec, counting each pair of versions of each kind", maxConversions)
	}
	diags.Errorf(resource.Pos(""), diag.Limit, "%s is past the limit of %s", resource.Kind, limit).
		WithHint("remove the versions that no cluster stores any more")
}

// findNeighbours gives each version the one that it extends, or else the nearest older one that makes no cycle.
func findNeighbours(resource *model.Resource) {
	for _, kind := range resource.Versions {
		for _, other := range resource.Versions {
			if other.Type.Package == kind.Type.Package.Extends {
				kind.Neighbour = other
			}
		}
	}
	for i, kind := range resource.Versions {
		for _, earlier := range slices.Backward(resource.Versions[:i]) {
			if kind.Neighbour == nil && !leadsTo(earlier, kind) {
				kind.Neighbour = earlier
			}
		}
	}
}

func leadsTo(from, to *model.Kind) bool {
	for ; from != nil; from = from.Neighbour {
		if from == to {
			return true
		}
	}
	return false
}

// linkVersions joins all versions of a resource into one tree, and pairs the fields along each link.
func (p *pairer) linkVersions(resource *model.Resource) {
	// Following joinedTo from two versions ends at the same one if links already connect them.
	joinedTo := map[*model.Kind]*model.Kind{}
	end := func(kind *model.Kind) *model.Kind {
		for joinedTo[kind] != nil {
			kind = joinedTo[kind]
		}
		return kind
	}
	join := func(before, after *model.Kind, rules []rule) *model.Link {
		joinedTo[end(after)] = end(before)
		link := &model.Link{Kinds: [2]*model.Kind{before, after}}
		link.Root = p.pairKinds(link.Kinds, rules)
		resource.Links = append(resource.Links, link)
		return link
	}
	kinds := resource.AllVersions()
	for _, kind := range kinds {
		switch {
		case kind.Neighbour == nil || end(kind) == end(kind.Neighbour):
			p.rejectRules(kind)
		case kind == resource.Internal:
			kind.Link = join(kind.Neighbour, kind, nil)
		default:
			kind.Link = join(kind.Neighbour, kind, readRules(kind, p.diags))
			readJoined(kind, p.diags)
		}
	}
	// Versions that extend newer ones can leave the tree in pieces.
	for i, kind := range kinds[1:] {
		if end(kinds[i]) != end(kind) {
			join(kinds[i], kind, nil)
		}
	}
}

func hasRules(kind *model.Kind) bool {
	return len(kind.Moved)+len(kind.Unpaired)+len(kind.Computed)+len(kind.Joined) > 0
}

func (p *pairer) rejectRules(kind *model.Kind) {
	if hasRules(kind) {
		pos := kind.KeyPos["moved"].Or(kind.KeyPos["computed"]).Or(kind.KeyPos["joined"]).Or(kind.Pos)
		p.diags.Errorf(pos, diag.Moved, "%s in %s has no earlier version for `moved` and `computed` to refer to",
			kind.Resource.Kind, kind.Version()).
			WithHint("state them in the version that extends or follows this one")
	}
}

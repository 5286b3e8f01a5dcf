// Package history takes the resolved versions of each kind, and records in the model how they relate.
package history

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/emit/conversion"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// Build links each version to its neighbour, and reports wrong moves.
func Build(api *model.API, diags *diag.List) {
	for _, resource := range api.Resources() {
		linkNeighbours(resource)
	}
	conversion.Check(api, diags)
}

// linkNeighbours joins the versions into one tree.
func linkNeighbours(resource *model.Resource) {
	for _, kind := range resource.Versions {
		if i := slices.IndexFunc(resource.Versions, func(k *model.Kind) bool { return k.Type.Package == kind.Type.Package.Extends }); i >= 0 {
			kind.Neighbour = resource.Versions[i]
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

package crd

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

const (
	// applyLimit bounds an object's annotations, where client-side apply keeps a copy of it.
	applyLimit = 256 << 10
	etcdLimit  = 1536 << 10
	// requestLimit bounds the body of a request to the API server.
	requestLimit = 3 << 20
)

// FitsInEtcd reports whether a cluster can store a CRD.
func FitsInEtcd(definition *model.CRD) bool { return fits(definition, definition.Size()) }

// fits is FitsInEtcd for a CRD of a known size. If all its versions have one schema, the server stores that once.
func fits(c *model.CRD, size int) bool {
	if size <= etcdLimit || size > requestLimit {
		return size <= etcdLimit
	}
	first := c.Schemas[c.Spec.Versions[0].Name]
	for _, schema := range c.Schemas {
		if !schema.Equal(first) {
			return false
		}
	}
	return first != nil && size-(len(c.Schemas)-1)*first.Size() <= etcdLimit
}

// CheckSizes reports the CRDs that are too large as some set writes them, each once.
func CheckSizes(sets []model.CRDSet, diags *diag.List) {
	// Of sets with the same gates, the one with the longest descriptions has the largest form of a CRD.
	sets = slices.Clone(sets)
	slices.SortStableFunc(sets, func(a, b model.CRDSet) int {
		return cmp.Compare(descriptionLimit(b), descriptionLimit(a))
	})
	forms := map[string][]*model.CRD{}
	for _, set := range sets {
		for _, definition := range set.CRDs {
			hasSameGates := func(form *model.CRD) bool { return form.Resource == definition.Resource }
			if !slices.ContainsFunc(forms[definition.Name], hasSameGates) {
				forms[definition.Name] = append(forms[definition.Name], definition)
			}
		}
	}
	parallel.Collect(slices.Sorted(maps.Keys(forms)), diags, func(name string, found *diag.List) []struct{} {
		checkLargest(forms[name], found)
		return nil
	})
}

func descriptionLimit(set model.CRDSet) int {
	if set.NoDescriptions {
		return 0
	}
	return cmp.Or(set.MaxDescriptionLength, math.MaxInt)
}

// checkLargest takes the forms of one CRD, and measures each once.
func checkLargest(forms []*model.CRD, diags *diag.List) {
	var c *model.CRD
	size, isStored := 0, true
	for _, form := range forms {
		measured := form.Size()
		if formFits := fits(form, measured); isStored && (measured > size || !formFits) {
			c, size, isStored = form, measured, formFits
		}
	}
	if size <= applyLimit {
		return
	}
	report, code, limit := diags.Warnf, diag.CRDSize, "the 256 KiB that `kubectl apply` takes without --server-side"
	if !isStored {
		report, code, limit = diags.Errorf, diag.CRDRefused, "the 1.5 MiB that etcd stores"
	}
	if size > requestLimit {
		limit = "the 3 MiB that the server takes in a request"
	}
	var largest []subtree
	for _, kind := range c.Resource.Versions {
		largest = append(largest, heaviest(c.Schemas[kind.Version()], kind.Version()+" ", 0)...)
	}
	slices.SortStableFunc(largest, func(a, b subtree) int { return b.size - a.size })
	const shown = 3
	var names []string
	for _, tree := range largest[:min(shown, len(largest))] {
		names = append(names, fmt.Sprintf("%s (%d KiB)", tree.path, tree.size>>10))
	}
	report(c.Resource.Pos(""), code, "the CRD %s has %d KiB, which is past %s", c.Resource.Name(), size>>10, limit).
		WithHint("the largest subtrees are %s; `descriptions: false` shrinks one, or a whole set of CRDs",
			strings.Join(names, ", ")).
		WithCRDHint("the largest subtrees are %s; shorten the descriptions, as controller-gen does with crd:maxDescLen",
			strings.Join(names, ", "))
}

type subtree struct {
	path string
	size int
}

// heaviest lists the properties of spec and status, and the other root fields, with their sizes.
func heaviest(schema *openapi.Schema, prefix string, level int) []subtree {
	var trees []subtree
	for name, child := range schema.Children() {
		if level == 0 && child.Properties != nil {
			trees = append(trees, heaviest(child, prefix+name+".", 1)...)
		} else {
			trees = append(trees, subtree{prefix + name, child.Size()})
		}
	}
	return trees
}

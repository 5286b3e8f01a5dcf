package crd

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
)

const (
	// applyLimit bounds an object's annotations, where client-side apply keeps a copy of it.
	applyLimit = 256 << 10
	etcdLimit  = 1536 << 10
)

func (c *check) checkSize() {
	size := c.Size()
	if size <= applyLimit {
		return
	}
	report, code, limit := c.diags.Warnf, diag.CRDSize, "the 256 KiB that `kubectl apply` takes without --server-side"
	if size > etcdLimit {
		report, code, limit = c.diags.Errorf, diag.CRDRefused, "the 1.5 MiB that etcd stores"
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
		WithHint("the largest subtrees are %s; `descriptions: false` shrinks one", strings.Join(names, ", "))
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

package crd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/jsonval"
)

const (
	// applyLimit bounds an object's annotations, where client-side apply keeps a copy of it.
	applyLimit = 256 << 10
	etcdLimit  = 1536 << 10
)

func (c *check) checkSize() {
	size := jsonSize(c.Object)
	if size <= applyLimit {
		return
	}
	limit := "the 256 KiB that `kubectl apply` takes without --server-side"
	if size > etcdLimit {
		limit = "the 1.5 MiB that etcd stores"
	}
	var largest []subtree
	for _, kind := range c.Resource.Versions {
		largest = append(largest, heaviest(c.Schema(kind.Version()), kind.Version()+" ", 0)...)
	}
	slices.SortStableFunc(largest, func(a, b subtree) int { return b.size - a.size })
	const shown = 3
	var names []string
	for _, tree := range largest[:min(shown, len(largest))] {
		names = append(names, fmt.Sprintf("%s (%d KiB)", tree.path, tree.size>>10))
	}
	c.diags.Warnf(c.Resource.Pos(""), diag.CRDSize, "the CRD %s has %d KiB, which is past %s", c.Resource.Name(), size>>10, limit).
		WithHint("the largest subtrees are %s; `descriptions: false` shrinks one", strings.Join(names, ", "))
}

type subtree struct {
	path string
	size int
}

// heaviest lists the properties of spec and status, and the other root fields, with their sizes.
func heaviest(schema jsonval.Object, prefix string, level int) []subtree {
	var trees []subtree
	properties := jsonval.Get[jsonval.Object](schema["properties"])
	for _, name := range jsonval.Keys(properties) {
		child := jsonval.Get[jsonval.Object](properties[name])
		if level == 0 && child["properties"] != nil {
			trees = append(trees, heaviest(child, prefix+name+".", 1)...)
		} else {
			trees = append(trees, subtree{prefix + name, jsonSize(child)})
		}
	}
	return trees
}

// jsonSize returns the length of a value as compact JSON, without writing it.
func jsonSize(value any) int {
	switch value := value.(type) {
	case string:
		return textSize(value)
	case []any:
		size := len("[") + max(len(value), 1)
		for _, item := range value {
			size += jsonSize(item)
		}
		return size
	case jsonval.Object:
		size := len("{") + max(len(value), 1)
		for key, item := range value {
			size += textSize(key) + len(":") + jsonSize(item)
		}
		return size
	case bool:
		return len(strconv.FormatBool(value))
	}
	return len(jsonval.Text(value))
}

func textSize(text string) int {
	size := len(`""`) + len(text)
	for i := range len(text) {
		switch text[i] {
		case '"', '\\', '\n', '\t', '\r':
			size++
		case '<', '>', '&':
			size += len(`u003c`)
		}
	}
	return size
}

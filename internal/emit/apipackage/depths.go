package apipackage

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/expand"
)

// depths follows the CRD's unrolling of recursive types: below their last level, the server applies no defaults.
type depths []depth

// depth says which level of a recursive type a value is in.
type depth struct {
	of    *model.Schema
	level int
}

// enter steps into a schema, and reports whether the CRD still has a schema for what is inside.
func (at depths) enter(s *model.Schema) (inside depths, expanded bool) {
	for _, bounded := range expand.BoundedTypes(s, nil) {
		switch i := slices.IndexFunc(at, func(d depth) bool { return d.of == bounded }); {
		case i < 0:
			at = append(slices.Clip(at), depth{bounded, 1})
		case at[i].level >= bounded.MaxDepth:
			return at, false
		default:
			at = slices.Clone(at)
			at[i].level++
		}
	}
	return at, true
}

// within leaves out the types that do not come again inside t, so that t needs only one function for them.
func (at depths) within(t *model.Type) depths {
	if len(at) == 0 {
		return nil
	}
	used := map[*model.Schema]bool{}
	for _, child := range t.Schema.Children() {
		child.Reach(used, func(*model.Schema) {})
	}
	return slices.DeleteFunc(slices.Clone(at), func(d depth) bool { return !used[d.of] })
}

// suffix is the end of a function's name, such as _level2.
func (at depths) suffix() (text string) {
	for _, d := range at {
		text += fmt.Sprintf("_level%d", d.level)
	}
	return text
}

// key tells depths apart.
func (at depths) key() (text string) {
	for _, d := range at {
		text += fmt.Sprintf("%p:%d ", d.of, d.level)
	}
	return text
}

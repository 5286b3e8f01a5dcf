package fromcrd

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// gating is what a gate does to one node.
type gating struct {
	// gate is set if the node needs it.
	gate string
	// with has, by gate, the spec keys that differ.
	with jsonval.Object
}

// split parts a gating as splitKeywords parts the keywords that it changes.
func (g gating) split(isStruct bool) (ofType, ofUse gating) {
	ofUse.gate = g.gate
	for gate, patch := range g.with {
		for key, value := range jsonval.Get[jsonval.Object](patch) {
			part := &ofType
			if isStruct && key != "properties" || slices.Contains(useKeys, key) {
				part = &ofUse
			}
			*part = part.and(gating{with: jsonval.Object{gate: jsonval.Object{key: value}}})
		}
	}
	return ofType, ofUse
}

var useKeys = []string{"title", "description", "externalDocs", "example", "default", "nullable", "required"}

func (g gating) and(other gating) gating {
	both := gating{gate: cmp.Or(g.gate, other.gate), with: maps.Clone(g.with)}
	for gate, patch := range other.with {
		patch := merged(jsonval.Get[jsonval.Object](g.with, gate), jsonval.Get[jsonval.Object](patch))
		both.with = merged(both.with, jsonval.Object{gate: patch})
	}
	return both
}

// changes reports whether the gate patches a key.
func (g gating) changes(key string) bool {
	for _, patch := range g.with {
		if _, found := jsonval.Get[jsonval.Object](patch)[key]; found {
			return true
		}
	}
	return false
}

func (g gating) String() string {
	if g.with == nil {
		return g.gate
	}
	return g.gate + jsonval.Text(g.with)
}

func (g gating) writeTo(node *yamldoc.Node) *yamldoc.Node {
	if g.gate != "" {
		node.Set("gate", yamldoc.FromJSON(g.gate))
	}
	if g.with != nil {
		node.Set("with", yamldoc.FromJSON(g.with))
	}
	return node
}

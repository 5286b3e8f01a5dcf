package conversion

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// Change is a field that differs between a kind and its neighbour.
type Change struct {
	// From is the path in the neighbour, and empty for an added field. To is empty for a removed one.
	From, To string
	// Moved is set if the field has another name or parent, and Retyped if it has another type.
	Moved, Retyped bool
}

// Changes lists the fields that a kind adds, removes, moves or retypes, compared with its neighbour.
// What is inside an added or removed field is not listed, unless something moved in or out of it.
func Changes(kind *model.Kind) []Change {
	if kind.Neighbour == nil {
		return nil
	}
	// Check reports what is wrong with the paths.
	ignored := &diag.List{}
	pair := newPlanner(ignored).pairKinds([2]*model.Kind{kind.Neighbour, kind}, readRules(kind, ignored))
	return appendChanges(nil, pair, [2]path{}, nil)
}

func appendChanges(changes []Change, pair *structPair, at [2]path, around []*structPair) []Change {
	if slices.Contains(around, pair) {
		return changes
	}
	for _, n := range pair.nodes() {
		here := at[n.side].with(n.path...)
		switch {
		case n.isUnknownFields():
		case n.twin == nil && n.side == before:
			changes = append(changes, Change{From: here.String()})
		case n.twin == nil:
			changes = append(changes, Change{To: here.String()})
		case n.side == after:
			paths := [2]path{at[before].with(n.twin.path...), here}
			change := Change{From: paths[before].String(), To: here.String(), Retyped: n.value != nil && n.value.how == byHook}
			change.Moved = n.Name != n.twin.Name || n.parent.twin != n.twin.parent
			if change.Moved || change.Retyped {
				changes = append(changes, change)
			}
			value := n.value
			for ; value != nil && value.element != nil; value = value.element {
				paths = [2]path{paths[before].with(each), paths[after].with(each)}
			}
			if value != nil && value.how == byFunction {
				changes = appendChanges(changes, value.structs, paths, append(slices.Clip(around), pair))
			}
		}
	}
	return changes
}

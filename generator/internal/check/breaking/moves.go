package breaking

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
)

// moves compares how a version's fields are paired with its neighbour's, which no CRD shows.
// A move that comes or goes with one of its fields changes nothing for the others.
func (c *comparison) moves(v versionPair) {
	old, kind := v.oldKind, v.kind
	if old == nil || old.Neighbour == nil || kind.Neighbour == nil ||
		old.Neighbour.Version() != kind.Neighbour.Version() ||
		!old.Resource.Converts || !kind.Resource.Converts {
		return
	}
	about := v.about
	about.alpha = about.alpha && alphaVersion.MatchString(kind.Neighbour.Version())
	for _, move := range old.Moved {
		if couldHave(kind, move) {
			c.report(moveChanged, v.pos("moved"), about, "%s of %s no longer moves to %s",
				move.From.Value, kind.Neighbour.Version(), move.To.Value)
		}
	}
	for _, move := range kind.Moved {
		if couldHave(old, move) {
			c.report(moveChanged, move.From.Pos, about, "%s of %s now moves to %s",
				move.From.Value, kind.Neighbour.Version(), move.To.Value)
		}
	}
}

// couldHave reports whether a kind and its neighbour have both ends of a move, and lack the move.
func couldHave(kind *model.Kind, move model.Move) bool {
	from, to := move.Paths[model.Before], move.Paths[model.After]
	isSame := func(other model.Move) bool {
		return slices.Equal(from, other.Paths[model.Before]) && slices.Equal(to, other.Paths[model.After])
	}
	return hasPath(kind.Neighbour.Type.Schema, from) && hasPath(kind.Type.Schema, to) &&
		!slices.ContainsFunc(kind.Moved, isSame)
}

func hasPath(node *model.Schema, path openapi.Path) bool {
	for _, step := range path {
		if step == openapi.Each {
			node = node.Element()
		} else if field := node.Property(step); field != nil {
			node = field.Schema
		} else {
			return false
		}
		if node == nil {
			return false
		}
	}
	return true
}

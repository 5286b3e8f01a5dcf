package breaking

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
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
	about.mayBreak = about.mayBreak && c.mayBreak(kind.Resource, kind.Neighbour.Version())
	for _, move := range old.Moved {
		if couldHave(kind, move) {
			c.report(moveChanged, v.pos("moved"), about, "%s of %s no longer moves to %s",
				move.From.Value, kind.Neighbour.Version(), describeTarget(move))
		}
	}
	for _, path := range unpaired(old, kind) {
		c.report(moveChanged, v.pos("moved"), about, "%s of %s is now paired by its name",
			path.Value, kind.Neighbour.Version())
	}
	for _, path := range unpaired(kind, old) {
		c.report(moveChanged, path.Pos, about, "%s of %s is no longer paired by its name",
			path.Value, kind.Neighbour.Version())
	}
	for _, move := range kind.Moved {
		if couldHave(old, move) {
			c.report(moveChanged, move.From.Pos, about, "%s of %s now moves to %s",
				move.From.Value, kind.Neighbour.Version(), describeTarget(move))
		}
	}
}

// unpaired lists the fields that one of two states of a kind keeps apart, and the other pairs by their name.
func unpaired(kind, other *model.Kind) []model.Located[string] {
	return slices.DeleteFunc(slices.Clone(kind.Unpaired), func(text model.Located[string]) bool {
		path, _ := openapi.ParsePath(text.Value) // The spec has loaded.
		if other.Link == nil || other.Neighbour.Type.Schema.At(path) == nil {
			return true
		}
		destination, isPaired := other.Link.Root.Follow(path)
		return !isPaired || destination.Moved
	})
}

func describeTarget(move model.Move) string {
	if move.IsPlain() {
		return move.To.Value
	}
	return move.To.Value + " by " + jsonval.Text(move.JSON())
}

// couldHave reports whether a kind and its neighbour have both ends of a move, and lack the move.
func couldHave(kind *model.Kind, move model.Move) bool {
	from, to := move.Paths[model.Before], move.Paths[model.After]
	isSame := func(other model.Move) bool {
		return slices.Equal(from, other.Paths[model.Before]) && slices.Equal(to, other.Paths[model.After]) &&
			convertsAlike(move, other)
	}
	return kind.Neighbour.Type.Schema.At(from) != nil && kind.Type.Schema.At(to) != nil &&
		!slices.ContainsFunc(kind.Moved, isSame)
}

// convertsAlike reports whether two moves do the same to a value. A renamed value may come or go with its enum's.
func convertsAlike(a, b model.Move) bool {
	for _, renamed := range a.Values {
		if slices.ContainsFunc(b.Values, func(other model.RenamedValue) bool {
			return other.From.Value == renamed.From.Value && !jsonval.Equal(other.To, renamed.To)
		}) {
			return false
		}
	}
	return a.Unit.Value == b.Unit.Value && a.Key.Value == b.Key.Value && a.Value.Value == b.Value.Value
}

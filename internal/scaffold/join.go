package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/fixed/converter"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// joinMoves rewrites the moves of a kind, whose neighbour is removed, so that they start from its new neighbour.
// Without one, it takes them out.
func joinMoves(node *yamldoc.Node, neighbour, removed, kind *model.Kind) error {
	moved, joined, computed := yamldoc.NewMapping(), yamldoc.NewMapping(), []any{}
	if neighbour != nil {
		first, steps, listed := removed.Moved, stepsTo(removed), removed.Computed
		if neighbour.Neighbour == removed {
			first, steps, listed = reversed(neighbour.Moved), reversedSteps(stepsTo(neighbour)), neighbour.Computed
		}
		j := joiner{[3]*model.Kind{neighbour, removed, kind}, first, kind.Moved}
		if err := j.join(moved); err != nil {
			return err
		}
		computed = j.computed(slices.Concat(listed, kind.Computed))
		for _, step := range append(steps, stepsTo(kind)...) {
			paths := yamldoc.NewMapping()
			for _, move := range step.Moved {
				if !slices.Equal(move.Paths[model.Before], move.Paths[model.After]) {
					paths.Set(move.Paths[model.Before].String(), yamldoc.FromJSON(move.Paths[model.After].String()))
				}
			}
			// Stored objects name a step only if it could lose something.
			isLossy := func(link *model.Link) bool { return link.Root.Lossy }
			if kind.Resource.Converts && slices.ContainsFunc(kind.Resource.Links, isLossy) {
				joined.Set(step.Versions[model.Before]+">"+step.Versions[model.After], paths)
			}
		}
	}
	for _, pair := range []yamldoc.Pair{
		{Key: "moved", Value: moved},
		{Key: "computed", Value: yamldoc.FromJSON(computed)},
		{Key: "joined", Value: joined},
	} {
		if len(pair.Value.Pairs)+len(pair.Value.Items) == 0 {
			node.Delete(pair.Key)
		} else {
			node.Set(pair.Key, pair.Value)
		}
	}
	return nil
}

// stepsTo lists the steps that stored objects may name on the way from a kind's neighbour to it.
func stepsTo(kind *model.Kind) []model.JoinedStep {
	if kind.Neighbour == nil {
		return nil
	}
	if kind.Joined != nil {
		return slices.Clone(kind.Joined)
	}
	return []model.JoinedStep{{Versions: [2]string{kind.Neighbour.Version(), kind.Version()}, Moved: kind.Moved}}
}

func reversedSteps(steps []model.JoinedStep) []model.JoinedStep {
	var back []model.JoinedStep
	for _, step := range slices.Backward(steps) {
		versions := [2]string{step.Versions[model.After], step.Versions[model.Before]}
		back = append(back, model.JoinedStep{Versions: versions, Moved: reversed(step.Moved)})
	}
	return back
}

func reversed(moves []model.Move) []model.Move {
	back := slices.Clone(moves)
	for i, move := range moves {
		back[i].From, back[i].To, back[i].Values = move.To, move.From, nil
		back[i].Paths = [2]openapi.Path{move.Paths[model.After], move.Paths[model.Before]}
		for _, renamed := range move.Values {
			back[i].Values = append(back[i].Values, model.RenamedValue{From: keyOf(renamed.To), To: renamed.From.Value})
		}
	}
	return back
}

func keyOf(value any) model.Located[string] { return model.Located[string]{Value: fmt.Sprint(value)} }

// joiner makes one list of moves from those that lead to a version and those that lead on from it.
type joiner struct {
	kinds         [3]*model.Kind
	first, second []model.Move
}

func (j joiner) has(version int, path openapi.Path) bool {
	return j.kinds[version].Type.Schema.At(path) != nil
}

// follow returns where moves take a path. Only a move that ends at a field that the next version has applies.
func (j joiner) follow(moves []model.Move, path openapi.Path, next int) openapi.Path {
	var applicable []converter.Move
	for _, move := range moves {
		for _, step := range spec.Moves(move.Paths[model.Before], move.Paths[model.After]) {
			to, i := converter.Follow([]converter.Move{step}, converter.Path(path))
			if i == 0 && j.has(next, openapi.Path(to)) {
				applicable = append(applicable, step)
			}
		}
	}
	followed, _ := converter.Follow(applicable, converter.Path(path))
	return openapi.Path(followed)
}

// join writes the joined moves into moved.
func (j joiner) join(moved *yamldoc.Node) error {
	var sources []openapi.Path
	add := func(move model.Move, source func(openapi.Path) openapi.Path) {
		from, to := move.Paths[model.Before], move.Paths[model.After]
		for _, step := range spec.Moves(from, to) {
			sources = append(sources, source(openapi.Path(step.From)))
		}
		// An object that moves into itself, or into its parent, moves field by field.
		if from.Under(to) || to.Under(from) {
			for _, kind := range j.kinds[:2] {
				if object := kind.Type.Schema.At(from); object != nil {
					for _, name := range object.PropertyNames() {
						sources = append(sources, source(from.Child(name)))
					}
				}
			}
		}
	}
	for _, move := range j.first {
		add(move, func(path openapi.Path) openapi.Path { return path })
	}
	for _, move := range j.second {
		add(move, func(path openapi.Path) openapi.Path { return j.follow(reversed(j.first), path, 0) })
	}
	slices.SortStableFunc(sources, func(a, b openapi.Path) int { return cmp.Compare(len(a), len(b)) })

	var joined []model.Move
	for _, from := range sources {
		between := j.follow(j.first, from, 1)
		to := j.follow(j.second, between, 2)
		if !j.isPaired(from, to) || moved.Get(from.String()) != nil {
			continue
		}
		if j.kinds[0].Type.Schema.At(from).PropertyNames() != nil && (from.Under(to) || to.Under(from)) {
			continue
		}
		move, err := joinValues(moveAt(j.first, from), moveAt(j.second, between))
		if err != nil {
			return fmt.Errorf("%s: cannot join the moves of %s: %w", j.kinds[2].Pos, from, err)
		}
		if move.IsPlain() && slices.Equal(j.follow(joined, from, 2), to) {
			continue
		}
		move.From.Value, move.To.Value, move.Paths = from.String(), to.String(), [2]openapi.Path{from, to}
		joined = append(joined, move)
		moved.Set(move.From.Value, yamldoc.FromJSON(move.JSON()))
	}
	if j.kinds[2].Resource.Converts {
		paths, _ := j.unrelated(joined, nil, nil)
		for _, path := range paths {
			moved.Set(path.String(), yamldoc.FromJSON(nil))
		}
	}
	return nil
}

// isPaired reports whether the two steps take a field of the first version to a path of the last one.
func (j joiner) isPaired(from, to openapi.Path) bool {
	between := j.follow(j.first, from, 1)
	if !j.has(0, from) || !j.has(1, between) || !j.has(2, to) {
		return false
	}
	paths := [3]openapi.Path{from, between, to}
	for i, kind := range j.kinds {
		neighbour := slices.Index(j.kinds[:], kind.Neighbour)
		for _, text := range kind.Unpaired {
			unpaired, _ := openapi.ParsePath(text.Value) // The spec has loaded.
			if (i == 1 || neighbour == 1) && neighbour >= 0 && paths[neighbour].HasPrefix(unpaired) {
				return false
			}
		}
	}
	return slices.Equal(j.follow(j.second, between, 2), to)
}

// unrelated returns the fields at or below a path of the first version that the joined moves would pair by their name
// with a field of the last one, although the two steps did not. It also reports whether the steps paired anything
// there. outer has the schemas on the way, to end recursion.
func (j joiner) unrelated(joined []model.Move, path openapi.Path, outer []*model.Schema) ([]openapi.Path, bool) {
	to := j.follow(joined, path, 2)
	schema, target := j.kinds[0].Type.Schema.At(path).Underlying(), j.kinds[2].Type.Schema.At(to)
	steps := schema.PropertyNames()
	if schema.Element() != nil {
		steps = []string{openapi.Each}
	}
	var found []openapi.Path
	anyPaired := j.isPaired(path, to)
	if slices.Contains(outer, schema) || anyPaired && target.Underlying() == schema {
		return nil, anyPaired
	}
	for _, step := range steps {
		inner, paired := j.unrelated(joined, path.Child(step), append(outer, schema))
		found, anyPaired = append(found, inner...), anyPaired || paired
	}
	if !anyPaired && target != nil && slices.Equal(j.follow(reversed(joined), to, 0), path) {
		return []openapi.Path{path}, false
	}
	return found, anyPaired
}

// moveAt returns the move of exactly one field, or a plain one.
func moveAt(moves []model.Move, path openapi.Path) model.Move {
	for _, move := range moves {
		if slices.Equal(move.Paths[model.Before], path) {
			return move
		}
	}
	return model.Move{}
}

// joinValues returns a move that does to a value what two do in turn.
func joinValues(first, second model.Move) (model.Move, error) {
	switch {
	case first.IsPlain():
		return second, nil
	case second.IsPlain():
		return first, nil
	case first.Values == nil || second.Values == nil:
		return model.Move{}, errors.New("both change its type; make one of them plain, " +
			"remove the version, and then state the move anew")
	}
	joined, produced := model.Move{}, map[string]bool{}
	for _, renamed := range first.Values {
		between := keyOf(renamed.To).Value
		produced[between], produced[renamed.From.Value] = true, true
		isNext := func(next model.RenamedValue) bool { return next.From.Value == between }
		if i := slices.IndexFunc(second.Values, isNext); i >= 0 {
			renamed.To = second.Values[i].To
		}
		joined.Values = append(joined.Values, renamed)
	}
	for _, renamed := range second.Values {
		if !produced[renamed.From.Value] {
			joined.Values = append(joined.Values, renamed)
		}
	}
	return joined, nil
}

// computed returns the paths among those of the two steps that only one of the remaining versions has.
func (j joiner) computed(paths []model.Located[string]) []any {
	kept := []any{}
	for _, text := range paths {
		path, _ := openapi.ParsePath(text.Value) // The spec has loaded.
		older, newer := j.follow(reversed(j.first), path, 0), j.follow(j.second, path, 2)
		if j.has(2, newer) {
			path = newer
		} else {
			path = older
		}
		if j.has(0, older) != j.has(2, newer) && !slices.Contains(kept, any(path.String())) {
			kept = append(kept, path.String())
		}
	}
	return kept
}

package history

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// rule is an entry of `moved`, or one of `computed`, which has a path on one side only.
type rule struct {
	paths [2]openapi.Path
	pos   diag.Pos
	// move is set if the value changes too.
	move *model.Move
	// isKey makes the rule name the key of a list's items, where the other side has a map.
	isKey bool
	// isUnpaired makes a rule with a path on the side Before keep that field from being paired by its name.
	isUnpaired bool
}

func (r rule) computed() bool { return r.paths[model.Before] == nil || r.paths[model.After] == nil }

// below returns the rule as seen from inside two values that it goes through.
func (r rule) below(parents [2]openapi.Path) rule {
	for _, s := range model.Sides {
		if r.paths[s] != nil {
			r.paths[s] = r.paths[s][len(parents[s]):]
		}
	}
	return r
}

// ruleReader checks the `moved` and `computed` paths of a kind against the two versions.
type ruleReader struct {
	kinds [2]*model.Kind
	diags *diag.List
	rules []rule
	// taken has, by path, the move that takes each field elsewhere.
	taken [2]map[string]rule
}

// readRules returns the rules between a kind and its neighbour that are valid, outermost first.
// It records the paths of each move in the model.
func readRules(kind *model.Kind, diags *diag.List) []rule {
	r := &ruleReader{kinds: [2]*model.Kind{kind.Neighbour, kind}, diags: diags, taken: [2]map[string]rule{{}, {}}}
	var levelChanges []rule
	for i, move := range kind.Moved {
		from, to := r.resolve(model.Before, move.From), r.resolve(model.After, move.To)
		kind.Moved[i].Paths = [2]openapi.Path{from, to}
		if from == nil || to == nil {
			continue
		}
		moved := rule{paths: [2]openapi.Path{from, to}, pos: move.From.Pos}
		if !move.IsPlain() {
			moved.move = &kind.Moved[i]
		}
		switch {
		case !r.checkEntries(&moved):
		case moved.move == nil && r.changesLevel(moved):
			levelChanges = append(levelChanges, moved)
		default:
			r.add(moved)
		}
	}
	for _, text := range kind.Unpaired {
		r.addUnpaired(text)
	}
	for _, moved := range levelChanges {
		r.addFields(moved)
	}
	for _, computed := range kind.Computed {
		r.addComputed(computed)
	}
	slices.SortStableFunc(r.rules, func(a, b rule) int {
		return cmp.Compare(len(a.paths[model.Before]), len(b.paths[model.Before]))
	})
	return r.rules
}

// checkEntries checks that a move keeps a field within its list or map entry.
func (r *ruleReader) checkEntries(moved *rule) bool {
	from, to := moved.paths[model.Before], moved.paths[model.After]
	fail := func(hint string) bool {
		r.diags.Errorf(moved.pos, diag.Moved, "%s cannot move to %s", from, to).
			WithHint("%s; for anything else, leave the move out and write a function (see `computed`)", hint)
		return false
	}
	sources, targets := collections(from), collections(to)
	if len(sources) != len(targets) {
		return fail("a field stays within its entry, so both paths need as many [*]")
	}
	for i := range sources {
		if r.schema(model.Before, sources[i]).GoShape() != r.schema(model.After, targets[i]).GoShape() {
			return fail("a list stays a list, and a map a map, unless the whole of it is moved with `key`")
		}
		if isWholeEntry(from, sources[i]) != isWholeEntry(to, targets[i]) {
			return fail("a whole entry cannot become a field of one")
		}
	}
	for from[len(from)-1] == openapi.Each {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	moved.paths = [2]openapi.Path{from, to}
	return true
}

// isWholeEntry reports whether p names no field in the entries of a collection.
func isWholeEntry(p, collection openapi.Path) bool {
	return len(p) == len(collection)+1 || p[len(collection)+1] == openapi.Each
}

// changesLevel reports whether an object moves into itself or into its parent, as in `spec.config: spec`.
func (r *ruleReader) changesLevel(moved rule) bool {
	from, to := moved.paths[model.Before], moved.paths[model.After]
	return (from.Under(to) || to.Under(from)) && isStruct(r.schema(model.Before, from)) &&
		isStruct(r.schema(model.After, to))
}

// addFields moves the fields of an object one by one, so that the outer object stays paired by its name.
func (r *ruleReader) addFields(moved rule) {
	from, to := moved.paths[model.Before], moved.paths[model.After]
	for _, name := range propertyNames(r.schema(model.Before, from)) {
		source, target := from.Child(name), to.Child(name)
		if r.has(model.After, target) && !r.isTaken(model.Before, source) && !r.isTaken(model.After, target) {
			r.add(rule{paths: [2]openapi.Path{source, target}, pos: moved.pos})
		}
	}
}

func (r *ruleReader) isTaken(s model.Side, p openapi.Path) bool {
	_, taken := r.taken[s][p.String()]
	return taken
}

// add records a move, and with it the moves of the lists and maps that it is in.
func (r *ruleReader) add(moved rule) {
	sources := append(collections(moved.paths[model.Before]), moved.paths[model.Before])
	targets := append(collections(moved.paths[model.After]), moved.paths[model.After])
	for i := range sources {
		step := rule{paths: [2]openapi.Path{sources[i], targets[i]}, pos: moved.pos}
		for _, s := range model.Sides {
			earlier, taken := r.taken[s][step.paths[s].String()]
			if taken && !slices.Equal(earlier.paths[s.Other()], step.paths[s.Other()]) {
				r.diags.Errorf(moved.pos, diag.Moved, "%s of %s is paired with both %s and %s",
					step.paths[s], r.kinds[s].Version(), earlier.paths[s.Other()], step.paths[s.Other()]).
					WithHint("a field has one place in each version; the other move is at %s", earlier.pos)
				return
			}
		}
		if !r.isTaken(model.Before, sources[i]) {
			r.taken[model.Before][sources[i].String()], r.taken[model.After][targets[i].String()] = step, step
			r.rules = append(r.rules, step)
		}
	}
	if moved.move != nil {
		own := slices.IndexFunc(r.rules, func(known rule) bool {
			return slices.Equal(known.paths[model.Before], moved.paths[model.Before])
		})
		r.rules[own].move = moved.move
	}
}

func (r *ruleReader) addUnpaired(text model.Located[string]) {
	p := r.resolve(model.Before, text)
	movesInside := func(moved rule) bool { return !moved.isUnpaired && moved.paths[model.Before].HasPrefix(p) }
	switch {
	case p == nil:
	case p[len(p)-1] == openapi.Each || slices.ContainsFunc(r.rules, movesInside):
		r.diags.Errorf(text.Pos, diag.Moved, "%s cannot be left unpaired", p).
			WithHint("name a field of which no part is moved")
	default:
		unpaired := rule{paths: [2]openapi.Path{model.Before: p}, pos: text.Pos, isUnpaired: true}
		r.rules, r.taken[model.Before][p.String()] = append(r.rules, unpaired), unpaired
	}
}

func (r *ruleReader) addComputed(text model.Located[string]) {
	p := r.parse(text)
	if p == nil {
		return
	}
	free := func(s model.Side) bool { return r.has(s, p) && !r.isTaken(s, p) }
	older, newer := r.kinds[model.Before].Version(), r.kinds[model.After].Version()
	switch {
	case !r.has(model.Before, p) && !r.has(model.After, p):
		d := r.diags.Errorf(text.Pos, diag.Moved, "neither %s nor %s has a field %s", older, newer, p)
		if !r.explain(d, model.After, p) {
			r.explain(d, model.Before, p)
		}
	case free(model.Before) == free(model.After) || p[len(p)-1] == openapi.Each:
		r.diags.Errorf(text.Pos, diag.Moved, "%s cannot be computed", p).
			WithHint("name a field that only one of %s and %s has and that is not moved; "+
				"a field that changes its type gets a function without being listed", older, newer)
	case free(model.Before):
		r.rules = append(r.rules, rule{paths: [2]openapi.Path{model.Before: p}, pos: text.Pos})
	default:
		r.rules = append(r.rules, rule{paths: [2]openapi.Path{model.After: p}, pos: text.Pos})
	}
}

// readJoined checks that the steps through removed versions lead from a kind's neighbour to it, and parses their paths.
func readJoined(kind *model.Kind, diags *diag.List) {
	r := &ruleReader{diags: diags}
	reached := kind.Neighbour.Version()
	for i, step := range kind.Joined {
		isLast := i == len(kind.Joined)-1
		if step.Versions[model.Before] != reached || isLast != (step.Versions[model.After] == kind.Version()) {
			diags.Errorf(step.Pos, diag.Moved, "the steps of `joined` must lead from %s to %s", kind.Neighbour.Version(),
				kind.Version()).
				WithHint("write each as older>newer, in order")
			return
		}
		reached = step.Versions[model.After]
		for j, move := range step.Moved {
			step.Moved[j].Paths = [2]openapi.Path{r.parse(move.From), r.parse(move.To)}
		}
	}
}

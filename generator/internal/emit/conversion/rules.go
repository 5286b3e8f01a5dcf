package conversion

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// side is one of two neighbouring versions.
type side int

const (
	// before is the neighbour, and after the version that states `moved`.
	before side = iota
	after
)

var sides = [2]side{before, after}

func (s side) other() side { return 1 - s }

// rule is an entry of `moved`, or one of `computed`, which has a path on one side only.
type rule struct {
	paths [2]path
	pos   diag.Pos
}

func (r rule) computed() bool { return r.paths[before] == nil || r.paths[after] == nil }

// below returns the rule as seen from inside two values that it goes through.
func (r rule) below(parents [2]path) rule {
	for _, s := range sides {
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

// readRules returns the rules between a kind and its neighbour that are sound, outermost first.
func readRules(kind *model.Kind, diags *diag.List) []rule {
	r := &ruleReader{kinds: [2]*model.Kind{kind.Neighbour, kind}, diags: diags, taken: [2]map[string]rule{{}, {}}}
	var lifted []rule
	for _, move := range kind.Moved {
		from, to := r.resolve(before, move.From), r.resolve(after, move.To)
		if from == nil || to == nil {
			continue
		}
		moved := rule{[2]path{from, to}, move.From.Pos}
		switch {
		case !r.checkEntries(&moved):
		case r.changesLevel(moved):
			lifted = append(lifted, moved)
		default:
			r.add(moved)
		}
	}
	for _, moved := range lifted {
		r.addFields(moved)
	}
	for _, computed := range kind.Computed {
		r.addComputed(computed)
	}
	slices.SortStableFunc(r.rules, func(a, b rule) int { return cmp.Compare(len(a.paths[before]), len(b.paths[before])) })
	return r.rules
}

func (r *ruleReader) parse(text model.Located[string]) path {
	p, err := parsePath(text.Value)
	switch {
	case err != nil:
		r.diags.Errorf(text.Pos, diag.Moved, "%q is not a path: %v", text.Value, err).
			WithHint(`write spec.size, spec.steps[*].name for every entry of a list or map, or spec["a.b"] for a name with a dot`)
		return nil
	case isRootMeta(p[0]):
		r.diags.Errorf(text.Pos, diag.Moved, "%s is the same in every version", p[0]).WithHint("name a field of your own, such as one under spec")
		return nil
	}
	return p
}

// resolve returns a path that exists on one side, or nil.
func (r *ruleReader) resolve(s side, text model.Located[string]) path {
	p := r.parse(text)
	if p == nil || r.has(s, p) {
		return p
	}
	d := r.diags.Errorf(text.Pos, diag.Moved, "%s has no field %s", r.kinds[s].Version(), p)
	if !r.explain(d, s, p) {
		d.WithHint("the left path is a field of %s, the right one a field of %s", r.kinds[before].Version(), r.kinds[after].Version())
	}
	return nil
}

func (r *ruleReader) has(s side, p path) bool {
	_, steps := lookup(r.kinds[s].Type.Schema, p)
	return steps == len(p) && !slices.Contains(p, unknownName)
}

func (r *ruleReader) schema(s side, p path) *model.Schema {
	found, _ := lookup(r.kinds[s].Type.Schema, p)
	return found
}

// explain hints at why a path does not exist, if there is a likely cause.
func (r *ruleReader) explain(d *diag.Diagnostic, s side, p path) bool {
	last, steps := lookup(r.kinds[s].Type.Schema, p)
	if steps == len(p) {
		return false
	}
	reached := p[:steps]
	switch match := diag.Closest(p[steps], propertyNames(last)); {
	case p[steps] == each:
		d.WithHint("[*] follows a list or a map, and %s is neither", cmp.Or(reached.String(), "the object"))
	case elementOf(last) != nil:
		d.WithHint("did you mean %q?", reached.with(each).with(p[steps:]...).String())
	case !isStruct(last):
		d.WithHint("%s has no fields in Go", reached)
	case match != "":
		d.WithHint("did you mean %q?", reached.with(match).with(p[steps+1:]...).String())
	default:
		return false
	}
	return true
}

// checkEntries makes sure that a move keeps a field within its list or map entry.
func (r *ruleReader) checkEntries(moved *rule) bool {
	from, to := moved.paths[before], moved.paths[after]
	fail := func(hint string) bool {
		r.diags.Errorf(moved.pos, diag.Moved, "%s cannot move to %s", from, to).
			WithHint("%s; for anything else, leave the move out and write a function (see `computed`)", hint)
		return false
	}
	sources, targets := from.collections(), to.collections()
	if len(sources) != len(targets) {
		return fail("a field stays within its entry, so both paths need as many [*]")
	}
	for i := range sources {
		if shapeOf(r.schema(before, sources[i])) != shapeOf(r.schema(after, targets[i])) {
			return fail("a list stays a list, and a map a map")
		}
		if isWholeEntry(from, sources[i]) != isWholeEntry(to, targets[i]) {
			return fail("a whole entry cannot become a field of one")
		}
	}
	for from[len(from)-1] == each {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	moved.paths = [2]path{from, to}
	return true
}

// isWholeEntry reports whether p names no field in the entries of a collection.
func isWholeEntry(p, collection path) bool {
	return len(p) == len(collection)+1 || p[len(collection)+1] == each
}

// changesLevel reports whether an object moves into itself or into its parent, as in `spec.config: spec`.
func (r *ruleReader) changesLevel(moved rule) bool {
	from, to := moved.paths[before], moved.paths[after]
	return (from.under(to) || to.under(from)) && isStruct(r.schema(before, from)) && isStruct(r.schema(after, to))
}

// addFields moves the fields of an object one by one, so that the outer object stays paired with its namesake.
func (r *ruleReader) addFields(moved rule) {
	from, to := moved.paths[before], moved.paths[after]
	for _, name := range propertyNames(r.schema(before, from)) {
		field := rule{[2]path{from.with(name), to.with(name)}, moved.pos}
		if r.has(after, field.paths[after]) && !r.isTaken(before, field.paths[before]) && !r.isTaken(after, field.paths[after]) {
			r.add(field)
		}
	}
}

func (r *ruleReader) isTaken(s side, p path) bool {
	_, taken := r.taken[s][p.String()]
	return taken
}

// add records a move, and with it the moves of the lists and maps that it is in.
func (r *ruleReader) add(moved rule) {
	sources := append(moved.paths[before].collections(), moved.paths[before])
	targets := append(moved.paths[after].collections(), moved.paths[after])
	for i := range sources {
		step := rule{[2]path{sources[i], targets[i]}, moved.pos}
		for _, s := range sides {
			earlier, taken := r.taken[s][step.paths[s].String()]
			if taken && !slices.Equal(earlier.paths[s.other()], step.paths[s.other()]) {
				r.diags.Errorf(moved.pos, diag.Moved, "%s of %s is paired with both %s and %s", step.paths[s], r.kinds[s].Version(),
					earlier.paths[s.other()], step.paths[s.other()]).WithHint("a field has one place in each version; the other move is at %s", earlier.pos)
				return
			}
		}
		if !r.isTaken(before, sources[i]) {
			r.taken[before][sources[i].String()], r.taken[after][targets[i].String()] = step, step
			r.rules = append(r.rules, step)
		}
	}
}

func (r *ruleReader) addComputed(text model.Located[string]) {
	p := r.parse(text)
	if p == nil {
		return
	}
	free := func(s side) bool { return r.has(s, p) && !r.isTaken(s, p) }
	older, newer := r.kinds[before].Version(), r.kinds[after].Version()
	switch {
	case !r.has(before, p) && !r.has(after, p):
		d := r.diags.Errorf(text.Pos, diag.Moved, "neither %s nor %s has a field %s", older, newer, p)
		if !r.explain(d, after, p) {
			r.explain(d, before, p)
		}
	case free(before) == free(after) || p[len(p)-1] == each:
		r.diags.Errorf(text.Pos, diag.Moved, "%s cannot be computed", p).
			WithHint("name a field that only one of %s and %s has and that is not moved; a field that changes its type gets a function without being listed", older, newer)
	case free(before):
		r.rules = append(r.rules, rule{[2]path{before: p}, text.Pos})
	default:
		r.rules = append(r.rules, rule{[2]path{after: p}, text.Pos})
	}
}

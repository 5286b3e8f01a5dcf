package conversion

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// structPair is a struct in two neighbouring versions. It becomes a function in each direction.
type structPair struct {
	types [2]*model.Type
	roots [2]*node
	// versions differ from the packages of the types where those are shared.
	versions [2]*model.Package
	// isKind is set for the root of an object, and stashes if converting can lose something.
	isKind, stashes bool
	// place names the field that first needed the pair, to tell apart two pairs of the same types.
	place string
	// names are those of the functions, by the side that they convert from.
	names [2]string
}

// planner pairs the fields of neighbouring versions.
type planner struct {
	diags *diag.List
	// pairs are in the order of their first use.
	pairs []*structPair
	known map[string]*structPair
	hooks []*hook
	// current are the versions in hand.
	current [2]*model.Package
	// fallback is the place to report for a field of a package that is not the spec's.
	fallback diag.Pos
}

func newPlanner(diags *diag.List) *planner {
	return &planner{diags: diags, known: map[string]*structPair{}}
}

// pairKinds pairs two versions of a kind.
func (p *planner) pairKinds(kinds [2]*model.Kind, rules []rule) *structPair {
	p.current = [2]*model.Package{kinds[before].Type.Package, kinds[after].Type.Package}
	p.fallback = kinds[after].Pos
	pair := &structPair{types: [2]*model.Type{kinds[before].Type, kinds[after].Type}, isKind: true}
	p.fill(pair, rules)
	return pair
}

// pairStructs returns the one pair for two types under the same rules, which also ends recursion.
func (p *planner) pairStructs(types [2]*model.Type, rules []rule, place string) *structPair {
	text := fmt.Appendln(nil, p.current[before].Version, p.current[after].Version, types[before].ID(), types[after].ID())
	for _, r := range rules {
		text = fmt.Appendf(text, "%q", r.paths)
	}
	key := string(text)
	if p.known[key] == nil {
		p.known[key] = &structPair{types: types, place: place}
		p.fill(p.known[key], rules)
	}
	return p.known[key]
}

func (p *planner) fill(pair *structPair, rules []rule) {
	p.pairs = append(p.pairs, pair)
	pair.versions = p.current
	for _, s := range sides {
		use := &model.Schema{Shape: model.Ref, Type: pair.types[s], Base: pair.types[s].Schema}
		root := &node{Property: model.Property{Field: &model.Field{Schema: use}}, side: s}
		root.expand()
		if pair.isKind {
			root.children = slices.DeleteFunc(root.children, func(n *node) bool { return isRootMeta(n.Name) || n.GoName == "TypeMeta" })
		}
		pair.roots[s] = root
	}
	m := &matcher{planner: p, pair: pair, rules: rules, done: make([]bool, len(rules))}
	m.open(pair.roots)
	for i, r := range rules {
		if !m.done[i] && !r.computed() {
			m.move(r)
		}
	}
	for i, r := range rules {
		if !m.done[i] && r.computed() {
			m.compute(r)
		}
	}
}

// matcher pairs the fields of one structPair.
type matcher struct {
	*planner
	pair  *structPair
	rules []rule
	// done marks the rules that were handed to a field.
	done []bool
}

// open pairs two structs, and those of their fields that have the same name and no rule.
func (m *matcher) open(nodes [2]*node) {
	nodes[before].twin, nodes[after].twin = nodes[after], nodes[before]
	nodes[before].expand()
	nodes[after].expand()
	for _, field := range nodes[before].children {
		if namesake := nodes[after].child(field.Name); namesake != nil && !m.isNamed(field) && !m.isNamed(namesake) {
			m.link([2]*node{field, namesake})
		}
	}
}

func (m *matcher) isNamed(n *node) bool {
	return slices.ContainsFunc(m.rules, func(r rule) bool { return slices.Equal(r.paths[n.side], n.path) })
}

// link pairs two fields: whole if every rule that touches them stays inside, and else field by field.
func (m *matcher) link(nodes [2]*node) {
	parents := [2]path{nodes[before].path, nodes[after].path}
	var inside []int
	for i, r := range m.rules {
		switch {
		case !r.paths[before].under(parents[before]) && !r.paths[after].under(parents[after]):
		case staysInside(r, parents):
			inside = append(inside, i)
		case isStruct(nodes[before].Schema) && isStruct(nodes[after].Schema):
			m.open(nodes)
			return
		default:
			m.diags.Errorf(r.pos, diag.Moved, "%s changes its type, so it cannot be converted field by field", parents[after]).
				WithHint("also say where the whole of %s goes, or leave this path out and write the function for the changed type", parents[before])
			m.done[i] = true
		}
	}
	var rules []rule
	for _, i := range inside {
		rules, m.done[i] = append(rules, m.rules[i].below(parents)), true
	}
	nodes[before].twin, nodes[after].twin = nodes[after], nodes[before]
	value := m.pairFields(nodes, rules)
	nodes[before].value, nodes[after].value = value, value
}

// staysInside reports whether a rule needs nothing from outside two fields.
// A computed field needs the whole object or, in a list or map, the whole entry.
func staysInside(r rule, parents [2]path) bool {
	if r.computed() {
		return slices.Contains(r.paths[before], each) || slices.Contains(r.paths[after], each)
	}
	return r.paths[before].under(parents[before]) && r.paths[after].under(parents[after])
}

func (m *matcher) move(r rule) {
	nodes := [2]*node{m.pair.roots[before].find(r.paths[before]), m.pair.roots[after].find(r.paths[after])}
	// A rule is out of reach only where an error was reported for a field around it.
	if nodes[before] != nil && nodes[after] != nil {
		m.link(nodes)
	}
}

func (m *matcher) compute(r rule) {
	s := before
	if r.paths[before] == nil {
		s = after
	}
	field := m.pair.roots[s].find(r.paths[s].head())
	switch {
	case field == nil || field.twin != nil || field.open || len(field.path) < len(r.paths[s]):
		m.diags.Errorf(r.pos, diag.Moved, "this field cannot be computed on its own").
			WithHint("it overlaps with another path, or is in a list or map that only one version has; list the whole of that instead")
	case field.computed == nil:
		field.computed = m.computeHook(m.pair, field, r.pos)
	}
}

// settle finds the pairs that can lose something. It repeats because types can be recursive.
func (p *planner) settle() {
	for changed := true; changed; {
		changed = false
		for _, pair := range slices.Backward(p.pairs) {
			if !pair.stashes && slices.ContainsFunc(pair.nodes(), (*node).stashes) {
				pair.stashes, changed = true, true
			}
		}
	}
}

func (pair *structPair) nodes() []*node {
	return append(pair.roots[before].descendants(), pair.roots[after].descendants()...)
}

func (n *node) stashes() bool {
	return n.twin == nil && !n.open || n.mayAppear() || n.mayVanish() || n.value != nil && n.value.stashes()
}

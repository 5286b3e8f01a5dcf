package conversion

import (
	"slices"
	"strconv"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
)

// groupPlan is all that goes into one group's conversion package.
type groupPlan struct {
	*planner
	group     *model.Group
	resources []*resourcePlan
	defaults  []itemDefault
}

// resourcePlan is a kind's versions, and the tree of neighbours along which they convert.
type resourcePlan struct {
	*model.Resource
	// kinds are the versions, with the internal one last.
	kinds []*model.Kind
	links []link
	// hooked is set if a conversion calls a function of the user's, which may refuse a value.
	hooked bool
}

// link joins two neighbouring versions.
type link struct {
	kinds [2]*model.Kind
	pair  *structPair
}

// step is a link in one direction.
type step struct {
	link
	from side
}

// planGroup pairs the versions of every kind that converts.
func planGroup(group *model.Group, diags *diag.List) *groupPlan {
	plan := &groupPlan{planner: newPlanner(diags), group: group}
	for _, resource := range group.Resources {
		if resource.Converts {
			plan.resources = append(plan.resources, plan.planResource(resource))
		}
	}
	plan.settle()
	plan.nameFunctions()
	plan.defaults = plan.itemDefaults()
	return plan
}

func hasRules(kind *model.Kind) bool { return len(kind.Moved)+len(kind.Computed) > 0 }

func (p *planner) planResource(resource *model.Resource) *resourcePlan {
	plan := &resourcePlan{Resource: resource, kinds: resource.Versions}
	if resource.Internal != nil {
		plan.kinds = append(slices.Clip(plan.kinds), resource.Internal)
	}
	join := func(a, b *model.Kind, rules []rule) {
		kinds := [2]*model.Kind{a, b}
		plan.links = append(plan.links, link{kinds, p.pairKinds(kinds, rules)})
	}
	for _, kind := range plan.kinds {
		switch {
		case kind.Neighbour == nil || plan.route(kind, kind.Neighbour, nil) != nil:
			p.refuseRules(kind)
		case kind == resource.Internal:
			join(kind.Neighbour, kind, nil)
		default:
			join(kind.Neighbour, kind, readRules(kind, p.diags))
		}
	}
	// Versions that extend newer ones can leave the tree in pieces.
	for i, kind := range plan.kinds[1:] {
		if plan.route(plan.kinds[i], kind, nil) == nil {
			join(plan.kinds[i], kind, nil)
		}
	}
	plan.hooked = slices.ContainsFunc(plan.links, func(l link) bool { return l.pair.callsHook(map[*structPair]bool{}) })
	return plan
}

func (p *planner) refuseRules(kind *model.Kind) {
	if hasRules(kind) {
		pos := kind.Places["moved"].Or(kind.Places["computed"]).Or(kind.Pos)
		p.diags.Errorf(pos, diag.Moved, "%s in %s has no earlier version for `moved` and `computed` to refer to", kind.Resource.Kind, kind.Version()).
			WithHint("state them in the version that extends or follows this one")
	}
}

// route returns the steps between two different versions, or nil. It does not go back to previous.
func (r *resourcePlan) route(from, to, previous *model.Kind) []step {
	for _, l := range r.links {
		for _, s := range sides {
			next := l.kinds[s.other()]
			if l.kinds[s] != from || next == previous {
				continue
			}
			if next == to {
				return []step{{l, s}}
			}
			if rest := r.route(next, to, from); rest != nil {
				return append([]step{{l, s}}, rest...)
			}
		}
	}
	return nil
}

func (pair *structPair) callsHook(seen map[*structPair]bool) bool {
	if seen[pair] {
		return false
	}
	seen[pair] = true
	return slices.ContainsFunc(pair.nodes(), func(n *node) bool {
		if n.value == nil {
			return n.computed != nil
		}
		value := n.value.innermost()
		return value.how == byHook || value.how == byFunction && value.structs.callsHook(seen)
	})
}

// innermost looks through lists and maps.
func (v *valuePair) innermost() *valuePair {
	for v.element != nil {
		v = v.element
	}
	return v
}

// nameFunctions names each function after its type, and after its place where that is not enough.
func (p *planner) nameFunctions() {
	taken := map[string]bool{}
	for _, h := range p.hooks {
		taken[h.name] = true
	}
	for _, pair := range p.pairs {
		subject := pair.types[after].Name
		for n := 1; ; n++ {
			for _, s := range sides {
				pair.names[s] = "convert" + subject + direction(pair.versions[s], pair.versions[s.other()])
			}
			if !taken[pair.names[before]] && !taken[pair.names[after]] {
				break
			}
			if subject = pair.types[after].Name + "In" + pair.place; n > 1 {
				subject += strconv.Itoa(n)
			}
		}
		taken[pair.names[before]], taken[pair.names[after]] = true, true
	}
}

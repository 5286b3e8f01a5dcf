package conversion

import (
	"slices"
	"strconv"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// groupPlan is what the files of one group's conversion package have in common.
type groupPlan struct {
	api      *model.API
	group    *model.Group
	names    functionNames
	defaults []itemDefault
}

// functionNames has the two functions of each pair of structs, by the side that they convert from.
type functionNames map[*model.StructPair][2]string

func planGroup(api *model.API, group *model.Group, user *gofile.UserCode) *groupPlan {
	plan := &groupPlan{api: api, group: group, names: nameFunctions(group, user)}
	plan.defaults = plan.itemDefaults()
	return plan
}

// resources lists those that get conversion code.
func (g *groupPlan) resources() []*model.Resource {
	return slices.DeleteFunc(slices.Clone(g.group.Resources), func(r *model.Resource) bool { return !r.Converts })
}

// nameFunctions names each function after its type, and also after its first use if that name is taken.
func nameFunctions(group *model.Group, user *gofile.UserCode) functionNames {
	taken := map[string]bool{}
	for _, hook := range group.Hooks {
		taken[hook.Name] = true
	}
	for name := range user.Declared {
		taken[name] = true
	}
	all := functionNames{}
	for _, pair := range group.StructPairs {
		var names [2]string
		subject := pair.Types[model.After].Name
		for attempt := 1; ; attempt++ {
			for _, s := range model.Sides {
				names[s] = "convert" + subject + model.Direction(pair.Versions[s], pair.Versions[s.Other()])
			}
			if !taken[names[model.Before]] && !taken[names[model.After]] {
				break
			}
			subject = pair.Types[model.After].Name + "In" + pair.FirstUse
			if attempt > 1 {
				subject += strconv.Itoa(attempt)
			}
		}
		all[pair], taken[names[model.Before]], taken[names[model.After]] = names, true, true
	}
	return all
}

// step is a link in one direction.
type step struct {
	*model.Link
	from model.Side
}

func (s step) source() *model.Kind { return s.Kinds[s.from] }

func (s step) target() *model.Kind { return s.Kinds[s.from.Other()] }

// name is the step's key in the annotation.
func (s step) name() string { return s.source().Version() + ">" + s.target().Version() }

// stepsFrom lists the steps to the neighbours of a version.
func stepsFrom(kind *model.Kind) []step {
	var steps []step
	for _, link := range kind.Resource.Links {
		for _, s := range model.Sides {
			if link.Kinds[s] == kind {
				steps = append(steps, step{link, s})
			}
		}
	}
	return steps
}

// route returns the steps between two different versions, or nil. It does not go back to previous.
func route(from, to, previous *model.Kind) []step {
	for _, s := range stepsFrom(from) {
		switch next := s.target(); next {
		case previous:
		case to:
			return []step{s}
		default:
			if rest := route(next, to, from); rest != nil {
				return append([]step{s}, rest...)
			}
		}
	}
	return nil
}

// callsHook reports whether some conversion of a resource calls a hook, which may reject a value.
func callsHook(resource *model.Resource) bool {
	seen := map[*model.StructPair]bool{}
	return slices.ContainsFunc(resource.Links, func(link *model.Link) bool { return hasHook(link.Root, seen) })
}

func hasHook(pair *model.StructPair, seen map[*model.StructPair]bool) bool {
	if seen[pair] {
		return false
	}
	seen[pair] = true
	return slices.ContainsFunc(pair.Fields(), func(field *model.PairedField) bool {
		value := field.Value
		if value == nil {
			return field.Computed != nil
		}
		value = value.Innermost()
		return value.Method == model.ByHook || value.Method == model.ByFunction && hasHook(value.Structs, seen)
	})
}

// pos is where the spec asks for the package.
func (g *groupPlan) pos() diag.Pos { return g.resources()[0].Pos("conversion") }

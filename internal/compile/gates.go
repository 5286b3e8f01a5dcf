package compile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile/resolve"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// WithGates returns the project as a cluster has it with some gates on and the others off. It ignores names that the
// spec does not declare. The result shares p's diagnostics, and adds its own errors to them.
func (p *Project) WithGates(names []string) *Project {
	if len(p.API.Gates) == 0 || p.gated == nil {
		return p
	}
	on := p.declaredGates(names)
	gated := *p.compileWith(on)
	p.addNewErrors(gated.Diags, cmp.Or(strings.Join(on, ", "), "none"))
	gated.Diags = p.Diags
	return &gated
}

// declaredGates returns those of the names that the spec declares, in the spec's order.
func (p *Project) declaredGates(names []string) []string {
	return slices.DeleteFunc(p.API.GateNames(), func(name string) bool { return !slices.Contains(names, name) })
}

// compileWith compiles the spec with some gates on, once. The result has diagnostics of its own.
func (p *Project) compileWith(on []string) *Project {
	key := strings.Join(on, ", ")
	if p.gated[key] == nil {
		gated := &Project{Path: p.Path, Dir: p.Dir, Spec: p.Spec, Sources: p.Sources, Diags: new(diag.List)}
		gated.options = p.options
		gated.API = resolveAndCheck(p.Spec, p.options, &resolve.Gates{On: on}, gated.Diags)
		gated.CRDs = p.options.buildCRDs(gated.API, gated.Diags, func() {})
		p.gated[key] = gated
	}
	return p.gated[key]
}

// compileGatedSets does the compiles that buildSets will ask for. They share no model with p, so they can run while
// p's own CRDs are validated. The one with every gate on is last, because most of its CRDs are p's and are then cached.
func (p *Project) compileGatedSets() {
	if len(p.API.Gates) == 0 {
		return
	}
	for _, set := range p.API.Output.Sets {
		if on := p.declaredGates(set.Gates); len(on) < len(p.API.Gates) {
			p.compileWith(on)
		}
	}
	p.compileWith(p.API.GateNames())
}

// Default is WithGates for the gates of the first set of CRDs.
func (p *Project) Default() *Project {
	if len(p.API.Gates) == 0 {
		return p
	}
	return p.WithGates(p.API.Output.Sets[0].Gates)
}

// addNewErrors reports the errors that were found with some gates on, unless they have been reported already.
func (p *Project) addNewErrors(found *diag.List, gates string) {
	known := p.Diags.Sorted()
	for _, d := range found.Sorted() {
		isSame := func(other diag.Diagnostic) bool { return other.Pos == d.Pos && other.Code == d.Code }
		if d.Severity == diag.Error && !slices.ContainsFunc(known, isSame) {
			d.Hint = strings.TrimSpace("the gates that are on here: " + gates +
				". What refers to something gated needs the same `gate`, or goes under `with`\n" + d.Hint)
			p.Diags.Add(d)
		}
	}
}

// checkGatedPairs reports a field that the storage version of a set lacks while another version has it, where no
// conversion could keep its value.
func (p *Project) checkGatedPairs() {
	seen := map[*model.StructPair]bool{}
	for _, resource := range p.API.Resources() {
		for _, link := range resource.Links {
			if link.Root != nil && !link.Kinds[0].Type.Package.Internal && !link.Kinds[1].Type.Package.Internal {
				p.checkGatedPair(link.Root, slices.Concat(link.Kinds[0].Gates, link.Kinds[1].Gates), seen)
			}
		}
	}
}

// checkGatedPair checks one struct in two versions. on has the gates without which the struct does not exist.
func (p *Project) checkGatedPair(pair *model.StructPair, on []string, seen map[*model.StructPair]bool) {
	if seen[pair] {
		return
	}
	seen[pair] = true
	for _, field := range pair.Roots[1].Descendants() {
		if field.Counterpart == nil {
			continue
		}
		ours, theirs := gatesOf(field, on), gatesOf(field.Counterpart, on)
		if !slices.Equal(ours, theirs) {
			p.Diags.Errorf(field.Pos.Or(field.Counterpart.Pos), diag.Gate,
				"%q has other gates in %s than in %s, so a set of CRDs would lose its value",
				field.Name, pair.Versions[1].Version, pair.Versions[0].Version).
				WithHint("give the field the same `gate` in each version")
		}
		for value := field.Value; value != nil; value = value.Element {
			if value.Structs != nil {
				p.checkGatedPair(value.Structs, ours, seen)
			}
		}
	}
}

func gatesOf(field *model.PairedField, on []string) []string {
	gates := append(slices.Clone(on), "")
	for ; field != nil && field.Field != nil; field = field.Parent {
		gates = append(gates, field.Gate)
		for _, embedded := range field.Via {
			gates = append(gates, embedded.Gate)
		}
	}
	slices.Sort(gates)
	return slices.Compact(gates)
}

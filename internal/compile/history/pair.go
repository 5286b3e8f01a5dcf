package history

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// pairer pairs the fields of neighbouring versions.
type pairer struct {
	diags *diag.List
	// pairs are in the order of their first use.
	pairs []*model.StructPair
	known map[string]*model.StructPair
	hooks []*model.Hook
	// hasHook reports whether the user has written a function.
	hasHook func(name string) bool
	// current are the versions that are being paired.
	current [2]*model.Package
	// fallback is the position to report for a field of a package that is not the spec's.
	fallback diag.Pos
}

func newPairer(hasHook func(string) bool, diags *diag.List) *pairer {
	return &pairer{diags: diags, hasHook: hasHook, known: map[string]*model.StructPair{}}
}

// pairKinds pairs two versions of a kind.
func (p *pairer) pairKinds(kinds [2]*model.Kind, rules []rule) *model.StructPair {
	p.current = [2]*model.Package{kinds[model.Before].Type.Package, kinds[model.After].Type.Package}
	p.fallback = kinds[model.After].Pos
	pair := &model.StructPair{Types: [2]*model.Type{kinds[model.Before].Type, kinds[model.After].Type}, IsKind: true}
	p.fill(pair, rules)
	return pair
}

// pairStructs returns the one pair for two types under the same rules, which also ends recursion.
func (p *pairer) pairStructs(types [2]*model.Type, rules []rule) *model.StructPair {
	var text []byte
	for _, s := range model.Sides {
		text = fmt.Appendln(text, p.current[s].Version, types[s].ID())
	}
	for _, r := range rules {
		text = fmt.Appendf(text, "%q", [2][]string{r.paths[model.Before], r.paths[model.After]})
		if r.move != nil {
			text = append(text, jsonval.Text(r.move.JSON())...)
		}
		text = strconv.AppendBool(strconv.AppendBool(text, r.isKey), r.isUnpaired)
	}
	key := string(text)
	if p.known[key] == nil {
		p.known[key] = &model.StructPair{Types: types}
		p.fill(p.known[key], rules)
	}
	return p.known[key]
}

func (p *pairer) fill(pair *model.StructPair, rules []rule) {
	p.pairs = append(p.pairs, pair)
	pair.Versions = p.current
	for _, s := range model.Sides {
		use := &model.Schema{Shape: model.Ref, Type: pair.Types[s], Base: pair.Types[s].Schema}
		root := &model.PairedField{Property: model.Property{Field: &model.Field{Schema: use}}, Side: s}
		expand(root)
		if pair.IsKind {
			root.Children = slices.DeleteFunc(root.Children, func(f *model.PairedField) bool {
				return isRootMeta(f.Name) || f.GoName == "TypeMeta"
			})
		}
		// The key of an item is the key of the map's entry, and no field of its value.
		root.Children = slices.DeleteFunc(root.Children, func(f *model.PairedField) bool {
			return slices.ContainsFunc(rules, func(r rule) bool { return r.isKey && slices.Equal(r.paths[s], f.Path) })
		})
		pair.Roots[s] = root
	}
	rules = slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return r.isKey })
	m := &matcher{pairer: p, pair: pair, rules: rules, done: make([]bool, len(rules))}
	m.open(pair.Roots)
	for i, r := range rules {
		if !m.done[i] && !r.computed() {
			m.move(r)
		}
	}
	for i, r := range rules {
		if !m.done[i] && r.computed() && !r.isUnpaired {
			m.compute(r)
		}
	}
}

// markLossy marks the pairs that can lose something. It repeats because types can be recursive.
func (p *pairer) markLossy() {
	for changed := true; changed; {
		changed = false
		for _, pair := range slices.Backward(p.pairs) {
			if !pair.Lossy && slices.ContainsFunc(pair.Fields(), isLossy) {
				pair.Lossy, changed = true, true
			}
		}
	}
}

func isLossy(f *model.PairedField) bool {
	if f.Counterpart == nil {
		return !f.Open || f.Schema.Pointer
	}
	// Go may leave out on one side a zero value that the other side shows.
	mayVanish := f.Schema.Nilable() && (f.Counterpart.ZeroMeansAbsent() || f.Counterpart.DropsEmpty() && !f.DropsEmpty())
	return f.MayAppear() || mayVanish || f.Value != nil && f.Value.Lossy()
}

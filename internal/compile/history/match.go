package history

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// matcher pairs the fields of one pair of structs.
type matcher struct {
	*pairer
	pair  *model.StructPair
	rules []rule
	// done marks the rules that were handed to a field.
	done []bool
}

// open pairs two structs, and those of their fields that have the same name and no rule.
func (m *matcher) open(fields [2]*model.PairedField) {
	fields[model.Before].Counterpart, fields[model.After].Counterpart = fields[model.After], fields[model.Before]
	expand(fields[model.Before])
	expand(fields[model.After])
	for _, field := range fields[model.Before].Children {
		sameName := fields[model.After].Child(field.Name)
		if sameName != nil && !m.hasRule(field) && !m.hasRule(sameName) {
			m.link([2]*model.PairedField{field, sameName})
		}
	}
}

func (m *matcher) hasRule(f *model.PairedField) bool {
	return slices.ContainsFunc(m.rules, func(r rule) bool { return slices.Equal(r.paths[f.Side], f.Path) })
}

// moveOf returns the move that changes the value of a field of the side Before, or nil.
func (m *matcher) moveOf(f *model.PairedField) *model.Move {
	for _, r := range m.rules {
		if r.move != nil && slices.Equal(r.paths[model.Before], f.Path) {
			return r.move
		}
	}
	return nil
}

// link pairs two fields: whole if every rule that touches them stays inside, and else field by field.
func (m *matcher) link(fields [2]*model.PairedField) {
	parents := [2]openapi.Path{fields[model.Before].Path, fields[model.After].Path}
	var inside []int
	for i, r := range m.rules {
		switch {
		case !r.paths[model.Before].Under(parents[model.Before]) && !r.paths[model.After].Under(parents[model.After]):
		case staysInside(r, parents):
			inside = append(inside, i)
		case isStruct(fields[model.Before].Schema) && isStruct(fields[model.After].Schema):
			m.open(fields)
			return
		default:
			m.diags.Errorf(r.pos, diag.Moved,
				"%s changes its type, so it cannot be converted field by field", parents[model.After]).
				WithHint("also say where the whole of %s goes, "+
					"or leave this path out and write the function for the changed type", parents[model.Before])
			m.done[i] = true
		}
	}
	var rules []rule
	for _, i := range inside {
		rules, m.done[i] = append(rules, m.rules[i].below(parents)), true
	}
	fields[model.Before].Counterpart, fields[model.After].Counterpart = fields[model.After], fields[model.Before]
	value := m.pairFields(fields, rules)
	fields[model.Before].Value, fields[model.After].Value = value, value
}

// staysInside reports whether a rule needs nothing from outside two fields.
// A computed field needs the whole object or, in a list or map, the whole entry.
func staysInside(r rule, parents [2]openapi.Path) bool {
	if r.computed() {
		return slices.Contains(r.paths[model.Before], openapi.Each) || slices.Contains(r.paths[model.After], openapi.Each)
	}
	return r.paths[model.Before].Under(parents[model.Before]) && r.paths[model.After].Under(parents[model.After])
}

func (m *matcher) move(r rule) {
	var fields [2]*model.PairedField
	for _, s := range model.Sides {
		fields[s] = find(m.pair.Roots[s], r.paths[s])
	}
	// A rule is out of reach only where an error was reported for a field around it.
	if fields[model.Before] != nil && fields[model.After] != nil {
		m.link(fields)
	}
}

func (m *matcher) compute(r rule) {
	s := model.Before
	if r.paths[model.Before] == nil {
		s = model.After
	}
	field := find(m.pair.Roots[s], beforeFirstEntry(r.paths[s]))
	switch {
	case field == nil || field.Counterpart != nil || field.Open || len(field.Path) < len(r.paths[s]):
		m.diags.Errorf(r.pos, diag.Moved, "this field cannot be computed on its own").
			WithHint("it overlaps with another path, or is in a list or map that only one version has; " +
				"list the whole of that instead")
	case field.Computed == nil:
		field.Computed = m.computeHook(m.pair, field, r.pos)
	}
}

// expand opens a struct.
func expand(f *model.PairedField) {
	if f.Open {
		return
	}
	f.Open = true
	for _, p := range properties(f.Schema) {
		f.Children = append(f.Children, &model.PairedField{
			Property: p, Side: f.Side, Path: f.Path.Child(p.Name), Parent: f,
		})
	}
}

// find returns the field at a path, opening the structs on the way. It is nil if one is already converted whole.
func find(f *model.PairedField, p openapi.Path) *model.PairedField {
	for _, name := range p {
		if f == nil || f.Value != nil || f.Computed != nil {
			return nil
		}
		expand(f)
		f = f.Child(name)
	}
	return f
}

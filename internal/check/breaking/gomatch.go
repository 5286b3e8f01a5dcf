package breaking

import (
	"cmp"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
)

// goMatch says what became of the packages and types of an old model.
// Import paths play no part, because another spec file may be in another directory.
type goMatch struct {
	packages map[*model.Package]*model.Package
	// types has the type of the same name, or else the new one that replaced it.
	types map[*model.Type]*model.Type
	// users has, for a type that is gone, the position of a field that held it.
	users map[*model.Type]diag.Pos
	// taken has the new types that are matched.
	taken map[*model.Type]bool
}

func matchGo(old, api *model.API) *goMatch {
	m := &goMatch{
		packages: map[*model.Package]*model.Package{}, types: map[*model.Type]*model.Type{},
		users: map[*model.Type]diag.Pos{}, taken: map[*model.Type]bool{},
	}
	byKey := map[[2]string]*model.Package{}
	for _, pkg := range api.Packages {
		byKey[packageKey(pkg)] = pkg
	}
	for _, oldPackage := range old.Packages {
		if pkg := byKey[packageKey(oldPackage)]; pkg != nil {
			m.packages[oldPackage] = pkg
			m.matchBy(oldPackage, pkg, func(t *model.Type) string { return t.Name })
			m.matchBy(oldPackage, pkg, func(t *model.Type) string { return t.SpecName })
		}
	}
	followed := map[*model.Type]bool{}
	for _, oldPackage := range old.Packages {
		for _, t := range oldPackage.Types {
			m.follow(t, followed)
		}
	}
	return m
}

func packageKey(pkg *model.Package) [2]string {
	if pkg.Group == "" || pkg.Internal {
		return [2]string{"", pkg.Dir}
	}
	return [2]string{pkg.Group, pkg.Version}
}

func (m *goMatch) matchBy(old, pkg *model.Package, key func(*model.Type) string) {
	byKey := map[string]*model.Type{}
	for _, t := range pkg.Types {
		if key(t) != "" {
			byKey[key(t)] = t
		}
	}
	for _, oldType := range old.Types {
		m.pair(oldType, byKey[key(oldType)])
	}
}

// pair matches two types if both are still free.
func (m *goMatch) pair(old, t *model.Type) {
	if t != nil && m.types[old] == nil && !m.taken[t] && m.packages[old.Package] == t.Package && old.Opaque == t.Opaque {
		m.types[old], m.taken[t] = t, true
	}
}

// follow finds renamed types by the fields that hold them.
func (m *goMatch) follow(old *model.Type, followed map[*model.Type]bool) {
	t := m.types[old]
	if t == nil || followed[old] {
		return
	}
	followed[old] = true
	step := func(oldValue, value *model.Schema, pos diag.Pos) {
		before, after := innermost(oldValue, value)
		if before.Shape != model.Ref {
			return
		}
		if after.Shape == model.Ref && structureOf(before.Type).Shape == structureOf(after.Type).Shape {
			m.pair(before.Type, after.Type)
		}
		m.users[before.Type] = cmp.Or(m.users[before.Type], pos)
		m.follow(before.Type, followed)
	}
	step(old.Schema, t.Schema, t.Pos)
	structure := structureOf(t)
	for _, oldField := range old.Schema.Go().Fields {
		if field := matchField(oldField, structure); field != nil {
			step(oldField.Schema, field.Schema, field.Pos)
		}
	}
}

// matchField returns what became of a field in a struct: the one with its JSON name, or for an inlined struct its type.
func matchField(old *model.Field, structure *model.Schema) *model.Field {
	var renamed *model.Field
	for _, field := range structure.Fields {
		switch {
		case field.Name != old.Name:
		case !old.Inline() || field.GoName == old.GoName:
			return field
		case sharesProperty(old.Schema, field.Schema):
			renamed = field
		}
	}
	return renamed
}

func sharesProperty(a, b *model.Schema) bool {
	names := a.PropertyNames()
	return len(missing(names, b.PropertyNames())) < len(names)
}

// innermost steps through the slices and maps that two Go types have in common.
func innermost(a, b *model.Schema) (*model.Schema, *model.Schema) {
	for a, b = a.Go(), b.Go(); a.Shape == b.Shape && (a.Shape == model.List || a.Shape == model.Map); {
		a, b = a.Elem.Go(), b.Elem.Go()
	}
	return a, b
}

// defined returns the type that an alias stands for, or else t.
func defined(t *model.Type) *model.Type {
	if t.IsAlias() {
		return t.Schema.GoNamed()
	}
	return t
}

// sameType reports whether a value of the old model and one of the new have the same Go type, but for renamed types.
func (m *goMatch) sameType(old, now *model.Schema) bool {
	if old == nil || now == nil {
		return old == now
	}
	before, after := old.Go(), now.Go()
	if old.Pointer != now.Pointer || before.Shape != after.Shape {
		return false
	}
	switch before.Shape {
	case model.Ref:
		oldType := defined(before.Type)
		return defined(cmp.Or(m.types[oldType], oldType)).ID() == defined(after.Type).ID() &&
			(oldType.Package.External || m.types[oldType] != nil)
	case model.List, model.Map:
		return m.sameType(before.Key, after.Key) && m.sameType(before.Elem, after.Elem)
	}
	return before.Basic == after.Basic
}

// formatGoType prints the Go type of a value as it is written in the package from.
func formatGoType(value *model.Schema, from *model.Package) string {
	pointer := ""
	if value.Pointer {
		pointer = "*"
	}
	switch s := value.Go(); {
	case s.Shape == model.Ref && s.Type.Package == from:
		return pointer + s.Type.Name
	case s.Shape == model.Ref:
		return pointer + cmp.Or(s.Type.Package.Alias, s.Type.Package.Name) + "." + s.Type.Name
	case s.Shape == model.List:
		return pointer + "[]" + formatGoType(s.Elem, from)
	case s.Shape == model.Map && s.Key != nil:
		return pointer + "map[" + formatGoType(s.Key, from) + "]" + formatGoType(s.Elem, from)
	case s.Shape == model.Map:
		return pointer + "map[string]" + formatGoType(s.Elem, from)
	case s.Shape == model.Struct:
		return "a struct"
	default:
		return pointer + s.Basic
	}
}

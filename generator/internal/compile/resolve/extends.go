package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
)

// merge gives a unit its declarations: those of the version that it extends, patched by its documents.
func (r *resolver) merge(u *unit) {
	if u.merged {
		return
	}
	u.merging, u.byName = true, map[string]*declaration{}
	if base := r.base(u); base != nil {
		r.merge(base)
		u.Extends, u.Omit = base.Package, append(u.Omit, base.Omit...)
		u.inherit(base)
		for alias, imported := range base.imports {
			u.imports[alias] = cmp.Or(u.imports[alias], imported)
		}
	}
	stated := map[string]diag.Pos{}
	for _, doc := range u.docs {
		pointers, omitEmpty := doc.Block.Block("go").Flag("pointer"), doc.Block.Block("go").Flag("omitEmpty")
		for _, section := range []string{"kinds", "types"} {
			for _, pair := range doc.Get(section).Node.Entries() {
				if other, twice := stated[pair.Key]; twice {
					r.diags.Errorf(pair.Pos, diag.Duplicate, "%q is already declared at %s", pair.Key, other).WithHint("remove or rename one")
					continue
				}
				stated[pair.Key] = pair.Pos
				r.patch(u, &declaration{name: pair.Key, pos: pair.Pos, node: pair.Value, isKind: section == "kinds", pointers: pointers, omitEmpty: omitEmpty})
			}
		}
	}
	u.merging, u.merged = false, true
}

func (r *resolver) base(u *unit) *unit {
	if u.extends.Value == "" {
		return nil
	}
	base := r.unitOf(u.Group, u.extends.Value)
	switch {
	case base == nil:
		r.diags.Errorf(u.extends.Pos, diag.Extends, "the group has no version %q", u.extends.Value).
			WithHint("its versions are %s", strings.Join(r.versionsOf(u.Group), ", "))
	case base.merging:
		r.diags.Errorf(u.extends.Pos, diag.Cycle, "%s extends %s, which leads back to it", u.Version, base.Version).WithHint("one version has to stand on its own")
		return nil
	}
	return base
}

func (u *unit) inherit(base *unit) {
	u.byName = map[string]*declaration{}
	for _, original := range base.declarations {
		inherited := *original
		if inherited.isKind {
			inherited.node = spec.Inherit(inherited.node)
		}
		u.add(&inherited)
	}
}

func (u *unit) add(d *declaration) {
	u.declarations, u.byName[d.name] = append(u.declarations, d), d
}

func (r *resolver) patch(u *unit, d *declaration) {
	old := u.byName[d.name]
	switch {
	case old == nil && d.node.IsNull() && u.Extends != nil:
		spec.NothingRemoved(yamldoc.Pair{Key: d.name, Pos: d.pos}, "kind or type", slices.Sorted(maps.Keys(u.byName)), r.diags)
	case old == nil:
		u.add(d)
	case old.isKind != d.isKind:
		r.diags.Errorf(d.pos, diag.Duplicate, "%q is already declared at %s", d.name, old.pos).WithHint("a kind and a type cannot share a name")
	case d.node.IsNull():
		delete(u.byName, d.name)
		u.declarations = slices.DeleteFunc(u.declarations, func(other *declaration) bool { return other == old })
	default:
		old.pos, old.node, old.pointers = d.pos, spec.Patch(old.node, d.node, r.diags), cmp.Or(d.pointers, old.pointers)
		old.omitEmpty = cmp.Or(d.omitEmpty, old.omitEmpty)
	}
}

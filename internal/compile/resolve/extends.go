package resolve

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// merge gives a package its declarations: those of the version that it extends, patched by its documents.
func (r *packageReader) merge(p *specPackage) {
	if p.merged {
		return
	}
	p.merging, p.byName = true, map[string]*declaration{}
	if base := r.base(p); base != nil {
		r.merge(base)
		p.Extends, p.Omit = base.Package, append(p.Omit, base.Omit...)
		p.inherit(base)
		p.Registration = cmp.Or(p.Registration, base.Registration)
		if p.MetaTags == nil {
			p.MetaTags = base.MetaTags
		}
		if p.Markers == nil {
			p.Markers = slices.Clone(base.Markers)
		}
		for alias, imported := range base.imports {
			p.imports[alias] = cmp.Or(p.imports[alias], imported)
		}
	}
	stated := map[string]diag.Pos{}
	for _, doc := range p.docs {
		p.Documents = append(p.Documents, [2]diag.Pos{doc.Node.Pos, doc.Node.End()})
		pointers, omitEmpty := doc.Block.Block("go").Flag("pointer"), doc.Block.Block("go").Flag("omitEmpty")
		for _, section := range []string{"kinds", "types"} {
			for _, pair := range doc.Get(section).Node.Entries() {
				if other, twice := stated[pair.Key]; twice {
					r.diags.Errorf(pair.Pos, diag.Duplicate, "%q is already declared at %s", pair.Key, other).
						WithHint("remove or rename one")
					continue
				}
				stated[pair.Key] = pair.Pos
				r.patch(p, &declaration{
					name: pair.Key, pos: pair.Pos, node: pair.Value, isKind: section == "kinds", pointers: pointers,
					omitEmpty: omitEmpty, guards: doc.Flag("guards"),
				})
			}
		}
	}
	p.merging, p.merged = false, true
}

func (r *packageReader) base(p *specPackage) *specPackage {
	if p.extends.Value == "" {
		return nil
	}
	base := r.packages.find(p.Group, p.extends.Value)
	switch {
	case base == nil:
		r.diags.Errorf(p.extends.Pos, diag.Extends, "the group has no version %q", p.extends.Value).
			WithHint("its versions are %s", strings.Join(r.packages.versionsOf(p.Group), ", "))
	case base.merging:
		r.diags.Errorf(p.extends.Pos, diag.Cycle, "%s extends %s, which leads back to it", p.Version, base.Version).
			WithHint("one version has to stand on its own")
		return nil
	}
	return base
}

func (p *specPackage) inherit(base *specPackage) {
	p.byName = map[string]*declaration{}
	for _, original := range base.declarations {
		inherited := *original
		if inherited.isKind {
			inherited.node = spec.Inherit(inherited.node)
		}
		p.add(&inherited)
	}
}

func (p *specPackage) add(d *declaration) {
	p.declarations, p.byName[d.name] = append(p.declarations, d), d
}

func (r *packageReader) patch(p *specPackage, d *declaration) {
	old := p.byName[d.name]
	switch {
	case old == nil && d.node.IsNull() && p.Extends != nil:
		spec.NothingRemoved(yamldoc.Pair{Key: d.name, Pos: d.pos}, "kind or type", slices.Sorted(maps.Keys(p.byName)),
			r.diags)
	case old == nil:
		p.add(d)
	case old.isKind != d.isKind:
		r.diags.Errorf(d.pos, diag.Duplicate, "%q is already declared at %s", d.name, old.pos).
			WithHint("a kind and a type cannot share a name")
	case d.node.IsNull():
		delete(p.byName, d.name)
		p.declarations = slices.DeleteFunc(p.declarations, func(other *declaration) bool { return other == old })
	default:
		if d.isKind {
			old.node = spec.FollowMoves(old.node, d.node)
		}
		old.pos, old.node, old.pointers = d.pos, spec.Patch(old.node, d.node, r.diags), cmp.Or(d.pointers, old.pointers)
		old.omitEmpty, old.guards = cmp.Or(d.omitEmpty, old.omitEmpty), cmp.Or(d.guards, old.guards)
	}
}

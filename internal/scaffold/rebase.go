package scaffold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// rebase gives each version that has changed, or whose base has, the documents that keep it as it is.
func (r *remover) rebase() {
	own := r.versions[r.Version]
	for _, version := range r.versions {
		if version.base == r.Version {
			version.changed = true
			first := version.documents[0]
			for _, d := range version.documents {
				for lender := own; lender != nil; lender = r.versions[lender.base] {
					d.lenders = append(d.lenders, lender.documents...)
				}
			}
			if r.Kind == "" {
				version.base = own.base
				first.inherit(own.documents)
			}
		}
	}
	for name, version := range r.versions {
		if !version.changed || name == r.Version && r.Kind == "" {
			continue
		}
		base := r.inherited(version.base)
		for _, section := range sections {
			patch := spec.DiffEntries(base.Get(section), version.whole.Get(section),
				func(_ string, old, now *yamldoc.Node) *yamldoc.Node { return spec.Diff(old, now) })
			version.declare(section, patch)
		}
		for _, d := range version.documents {
			d.rewritten = true
			if version.base == "" {
				d.node.Delete("extends")
			} else if d.node.Get("extends") != nil {
				d.node.Set("extends", yamldoc.FromJSON(version.base))
			}
		}
	}
}

// declare replaces a section. Each declaration goes to the document that had it, or else to the first.
func (v *versionText) declare(section string, declarations *yamldoc.Node) {
	parts := make([]*yamldoc.Node, len(v.documents))
	for _, pair := range declarations.Entries() {
		i := max(0, slices.IndexFunc(v.documents, func(d *document) bool { return d.node.Get(section, pair.Key) != nil }))
		// A kind reads best with its settings before its schemas.
		slices.SortStableFunc(pair.Value.Pairs, func(a, b yamldoc.Pair) int {
			return cmp.Compare(slices.Index(schemaKeys, a.Key), slices.Index(schemaKeys, b.Key))
		})
		parts[i] = cmp.Or(parts[i], yamldoc.NewMapping())
		parts[i].Set(pair.Key, pair.Value)
	}
	for i, d := range v.documents {
		if parts[i] == nil {
			d.node.Delete(section)
		} else {
			d.node.Set(section, parts[i])
		}
	}
}

// write puts the changed documents into their files, from the last to the first, so that positions stay right.
func (r *remover) write() error {
	var documents []*document
	for _, version := range r.versions {
		documents = append(documents, version.documents...)
	}
	slices.SortFunc(documents, func(a, b *document) int {
		return cmp.Or(cmp.Compare(b.file.path, a.file.path), cmp.Compare(b.index, a.index))
	})
	for i, d := range documents {
		if r.Kind != "" || !slices.Contains(r.versions[r.Version].documents, d) {
			continue
		}
		var next *document
		if i > 0 && documents[i-1].file == d.file && documents[i-1].index == d.index+1 && documents[i-1].rewritten {
			next = documents[i-1]
		}
		d.remove(next)
	}
	for _, d := range documents {
		message := "rewrote " + d.node.Get("version").String() + ", which stays as it was"
		if slices.Contains(r.versions[r.Version].documents, d) {
			message = strings.TrimSpace("removed " + r.Group + "/" + r.Version + " " + r.Kind)
		}
		if err := d.save(r.edit, message); err != nil {
			return err
		}
	}
	return nil
}

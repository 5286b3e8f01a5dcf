package scaffold

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

var (
	// versionKeys are the keys of a document that go with its version. The others are the whole spec's.
	versionKeys = []string{
		"group", "version", "description", "extends", "internal", "imports", "go", "guards", "gate", "kinds", "types",
	}
	historyKeys = []string{"moved", "computed", "joined"}
	// packageSettings hold for a version and those that extend it.
	packageSettings = [][]string{
		{"go", "markers"}, {"go", "omit"}, {"go", "conversionPackage"}, {"go", "registration"}, {"go", "metaTags"},
		{"internal"},
	}
	// declarationSettings hold for what one document declares, also in the versions that inherit it.
	declarationSettings = [][]string{{"guards"}, {"go", "pointer"}, {"go", "omitEmpty"}}
)

// removeDocuments takes out the documents of the version, but for what they say of the whole spec.
// That joins the next document of the file if it can, and else stays where it is.
func (r *remover) removeDocuments() {
	for _, d := range slices.Backward(r.versions[r.Version].documents) {
		for _, key := range versionKeys {
			d.Node.Delete(key)
			d.DropComments(key)
		}
		keys, isRoot := d.Node.Keys(), d == r.documents[0]
		if len(keys) == 0 || !isRoot && slices.Equal(keys, []string{"kindsmith"}) {
			d.Node = nil
			continue
		}
		for _, next := range d.file.Documents[slices.Index(d.file.Documents, d.Document)+1:] {
			if next.Node == nil {
				continue
			}
			// Keys that both have cannot be joined. A first document without a group would change what `guards` covers.
			if !slices.ContainsFunc(keys, func(key string) bool { return next.Node.Get(key) != nil }) &&
				next.Node.Get("group") != nil {
				next.Node.Pairs, d.Node = slices.Concat(d.Node.Pairs, next.Node.Pairs), nil
				for _, key := range keys {
					next.Borrow(d.Document, key)
				}
			}
			break
		}
	}
}

// skipBase makes a version extend the base of the removed one, and gives it the settings that it had from there.
func (r *remover) skipBase(version *versionText) {
	removed := r.versions[r.Version]
	version.base = removed.base
	for _, d := range version.documents {
		if version.base == "" {
			d.Node.Delete("extends")
		} else if d.Node.Get("extends") != nil {
			d.Node.Set("extends", yamldoc.FromJSON(version.base))
		}
	}
	for _, from := range removed.documents {
		paths := slices.Clone(packageSettings)
		for _, alias := range from.before.Get("imports").Keys() {
			paths = append(paths, []string{"imports", alias})
		}
		for _, path := range paths {
			if version.stating(path...) == nil {
				version.documents[0].inherit(from, path)
			}
		}
	}
}

// inherit copies the settings at some paths from a document, where d has none of its own.
func (d *document) inherit(from *document, paths ...[]string) {
	for _, path := range paths {
		if value := from.before.Get(path...); value != nil && d.Node.Get(path...) == nil {
			if d.Node.Get(path[0]) == nil {
				// A setting reads best before the declarations.
				at := slices.Index(d.Node.Keys(), "version") + 1
				d.Node.Pairs = slices.Insert(d.Node.Pairs, at, yamldoc.Pair{Key: path[0]})
			}
			d.Node.Ensure(path[:len(path)-1]...).Set(path[len(path)-1], value)
			d.Borrow(from.Document, path...)
		}
	}
}

// restate changes the `kinds` or `types` of a version's documents so that, on its base, they give what it is to have.
func (r *remover) restate(version *versionText, section string) error {
	base := r.inherited(version.base).Get(section)
	patch := spec.DiffEntries(base, version.whole.Get(section), func(_ string, old, now *yamldoc.Node) *yamldoc.Node {
		return spec.Diff(spec.FollowMoves(old, now), now)
	})
	parts := map[*document]*yamldoc.Node{}
	for _, pair := range patch.Entries() {
		d, err := r.place(version, section, pair.Key, base.Get(pair.Key) == nil)
		if err != nil {
			return err
		}
		if section == "kinds" && (base.Get(pair.Key) != nil || d.Node.Get(section, pair.Key) != nil) {
			// A kind reads best with its settings before its schemas.
			slices.SortStableFunc(pair.Value.Pairs, func(a, b yamldoc.Pair) int {
				return cmp.Compare(slices.Index(schemaKeys, a.Key), slices.Index(schemaKeys, b.Key))
			})
		}
		parts[d] = cmp.Or(parts[d], yamldoc.NewMapping())
		parts[d].Set(pair.Key, pair.Value)
	}
	for _, d := range version.documents {
		stated := d.Node.Get(section)
		for _, kind := range stated.Entries() {
			for _, key := range historyKeys {
				// What joinMoves wrote takes the place of these, so nothing of them may be kept.
				if section == "kinds" && kind.Value.Get(key) != nil {
					kind.Value.Set(key, yamldoc.FromJSON(nil))
				}
			}
		}
		if part := asStated(section, parts[d], stated, base); part != nil {
			d.Node.Set(section, part)
		} else if !stated.IsNull() {
			d.Node.Delete(section)
		}
	}
	return nil
}

// asStated returns a patch on base that has the effect of another, and is as near as it can be to the one that the
// author stated. It keeps their order of keys, and what they repeated from base. Each argument may be nil.
func asStated(key string, patch, stated, base *yamldoc.Node) *yamldoc.Node {
	switch {
	case stated.IsNull():
		return patch
	case patch == nil && len(stated.Pairs) == 0,
		stated.Kind == yamldoc.Scalar && len(patch.Pairs) == 1 && patch.Get("type").String() == stated.Text,
		key == "union" && stated.Get("discriminator") != nil:
		return stated
	case stated.Kind != yamldoc.Mapping || patch != nil && patch.Kind != yamldoc.Mapping:
		return patch
	}
	var order []string
	if key == "properties" || slices.Contains(sections, key) {
		// New fields and types keep their order, which is also their order in Go.
		order = slices.DeleteFunc(patch.Keys(), func(name string) bool { return base.Get(name) != nil })
	}
	removals := slices.DeleteFunc(patch.Keys(), func(name string) bool { return !patch.Get(name).IsNull() })
	kept := slices.DeleteFunc(patch.Keys(), func(name string) bool { return patch.Get(name).IsNull() })
	result := yamldoc.NewMapping()
	for _, name := range slices.Concat(interleave(interleave(order, stated.Keys()), kept), removals) {
		value := asStated(name, patch.Get(name), stated.Get(name), base.Get(name))
		// A field that base gives as a bare type comes out of spec.Diff with that type repeated.
		repeatsType := name == "type" && stated.Get(name) == nil && base.String() != "" && base.Text == value.String()
		if value != nil && !repeatsType {
			result.Set(name, value)
		}
	}
	if patch == nil && len(result.Pairs) == 0 {
		return nil
	}
	return result
}

// interleave adds to order the names that it lacks, each after the name that it follows in others.
func interleave(order, others []string) []string {
	at := 0
	for _, name := range others {
		if i := slices.Index(order, name); i >= 0 {
			at = i
		} else {
			order = slices.Insert(order, at, name)
		}
		at++
	}
	return order
}

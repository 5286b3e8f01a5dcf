package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Remove plans the edit that takes a version, or a kind of one version, out of a spec that has loaded without errors.
// The other versions stay as they are: those that extended it now state what they had from it.
func Remove(loaded *compile.Project, target Target, files input.FS) (*Edit, error) {
	e, err := newEditor(loaded, target, files)
	if err != nil {
		return nil, err
	}
	r := &remover{editor: e, versions: map[string]*versionText{}}
	if err := r.find(); err != nil {
		return nil, err
	}
	r.read()
	for _, kind := range r.kinds {
		if err := r.takeOut(kind); err != nil {
			return nil, err
		}
	}
	if err := r.rewrite(); err != nil {
		return nil, err
	}
	edit, edited, err := r.finish("remove")
	if err != nil {
		return nil, err
	}
	if changed := firstChange(loaded, edited); changed != "" {
		return nil, fmt.Errorf("cannot remove %s, so nothing was written: it would change %s; edit the spec by hand",
			r.Target, changed)
	}
	return edit, nil
}

type remover struct {
	*editor
	group   *model.Group
	version *model.Package
	// kinds are those that go.
	kinds    []*model.Kind
	versions map[string]*versionText
	// renamed has the old and the new path of each file that passes to the next version.
	renamed [][2]string
}

// versionText is what the spec says of a version of the group.
type versionText struct {
	name      string
	documents []*document
	// isSpread is set if the documents are in more than one file.
	isSpread bool
	// base is the version that it extends, or "". extendedRemoved is set if that was the one to remove from.
	base            string
	extendedRemoved bool
	// whole has its `kinds` and `types`, with all that it inherits. changed is set once the edit changes them.
	whole   *yamldoc.Node
	changed bool
}

// stating returns the document of the version that had an entry before the edit, or nil.
func (v *versionText) stating(path ...string) *document {
	for _, d := range v.documents {
		if d.before.Get(path...) != nil && d.before.Get("version").String() == v.name {
			return d
		}
	}
	return nil
}

var (
	sections   = []string{"kinds", "types"}
	schemaKeys = []string{"spec", "status", "properties"}
)

// find looks up what is to go, and refuses what clusters store.
func (r *remover) find() error {
	var groups []string
	for _, group := range r.project.API.Groups {
		groups = append(groups, group.Name)
		if group.Name == r.Group || r.Group == "" && len(r.project.API.Groups) == 1 {
			r.group = group
		}
	}
	if r.group == nil {
		return fmt.Errorf("name one of the spec's groups with --group: %s", strings.Join(groups, ", "))
	}
	r.Group = r.group.Name
	var versions, kinds []string
	for _, version := range r.group.Versions {
		if versions = append(versions, version.Version); version.Version == r.Version {
			r.version = version
		}
	}
	if r.version == nil {
		return fmt.Errorf("%s has no version %q: it has %s", r.Group, r.Version, strings.Join(versions, ", "))
	}
	for _, kind := range r.version.Kinds {
		if kinds = append(kinds, kind.Resource.Kind); r.Kind != "" && r.Kind != kind.Resource.Kind {
			continue
		}
		switch isOnly := len(kind.Resource.Versions) == 1; {
		case isOnly && r.Kind == "":
			return fmt.Errorf("%s: %s is the storage version of %s, and its only one: "+
				"add another, or remove the kind with --kind %[3]s", kind.Pos, r.Version, kind.Resource.Kind)
		case !isOnly && kind.Storage:
			return fmt.Errorf("%s: %s is the storage version of %s: move `storage: true` to another, "+
				"and migrate the stored objects first", kind.Pos, r.Version, kind.Resource.Kind)
		}
		r.kinds = append(r.kinds, kind)
	}
	if r.Kind != "" && r.kinds == nil {
		return fmt.Errorf("%s/%s has no kind %q: it has %s", r.Group, r.Version, r.Kind, strings.Join(kinds, ", "))
	}
	return nil
}

// read finds the documents of each version of the group, and merges them.
func (r *remover) read() {
	for _, pkg := range r.group.Versions {
		version := &versionText{name: pkg.Version, documents: r.documentsOf(pkg.Version)}
		version.isSpread = version.documents[0].file != version.documents[len(version.documents)-1].file
		if pkg.Extends != nil {
			version.base, version.extendedRemoved = pkg.Extends.Version, pkg.Extends == r.version
		}
		r.versions[pkg.Version] = version
	}
	for _, version := range r.versions {
		r.merge(version)
	}
}

func (r *remover) merge(version *versionText) {
	if version.whole != nil {
		return
	}
	version.whole = r.inherited(version.base)
	for _, d := range version.documents {
		for _, section := range sections {
			declarations := version.whole.Ensure(section)
			for _, pair := range d.before.Get(section).Entries() {
				switch old := declarations.Get(pair.Key); {
				case pair.Value.IsNull():
					declarations.Delete(pair.Key)
				case old == nil:
					declarations.Set(pair.Key, pair.Value.Clone())
				default:
					patched := spec.Patch(spec.FollowMoves(old, pair.Value), pair.Value, new(diag.List))
					declarations.Set(pair.Key, patched.Clone())
				}
			}
		}
	}
}

// inherited returns the declarations that a version starts with if it extends base, which may be "".
func (r *remover) inherited(base string) *yamldoc.Node {
	if base == "" {
		return yamldoc.NewMapping()
	}
	r.merge(r.versions[base])
	declarations := r.versions[base].whole.Clone()
	for i, kind := range declarations.Get("kinds").Entries() {
		declarations.Get("kinds").Pairs[i].Value = spec.Inherit(kind.Value)
	}
	return declarations
}

// takeOut removes a kind from the version, and hands on what the other versions need of it.
func (r *remover) takeOut(kind *model.Kind) error {
	name, own := kind.Resource.Kind, r.versions[r.Version]
	others := slices.DeleteFunc(slices.Clone(kind.Resource.Versions), func(k *model.Kind) bool { return k == kind })
	for _, pair := range own.whole.Get("kinds", name).Entries() {
		isShared := slices.ContainsFunc(spec.ResourceKeys, func(key spec.Key) bool { return key.Name == pair.Key })
		if isShared && len(others) > 0 && !slices.ContainsFunc(others, func(other *model.Kind) bool {
			return r.versions[other.Version()].whole.Get("kinds", name, pair.Key) != nil
		}) {
			r.kindToChange(others[0]).Set(pair.Key, pair.Value)
		}
	}
	neighbour := kind.Neighbour
	for _, next := range others {
		if next.Neighbour != kind {
			continue
		}
		if err := joinMoves(r.kindToChange(next), neighbour, kind, next); err != nil {
			return err
		}
		r.keepCommentsOfMoved(kind, next)
		// Of several versions that followed the first one, the oldest becomes the neighbour of the others.
		neighbour = cmp.Or(neighbour, next)
	}
	own.whole.Get("kinds").Delete(name)
	own.changed = true
	if d := own.stating("kinds", name); d != nil && r.Kind != "" {
		d.undeclare("kinds", name)
	}
	return nil
}

func (r *remover) kindToChange(kind *model.Kind) *yamldoc.Node {
	version := r.versions[kind.Version()]
	version.changed = true
	return version.whole.Get("kinds", kind.Resource.Kind)
}

// keepCommentsOfMoved gives each field that the next version moves the comments that it has in the removed one.
func (r *remover) keepCommentsOfMoved(removed, next *model.Kind) {
	for _, move := range next.Moved {
		from, fromLine := r.declaring(removed, move.Paths[model.Before])
		to, line := r.declaring(next, move.Paths[model.After])
		if from != nil && to != nil {
			to.file.Renamed(line, from.file, fromLine)
		}
	}
}

// declaring returns the document and the line on which a kind's own version states the field at a path, or nil.
func (r *remover) declaring(kind *model.Kind, path openapi.Path) (*document, int) {
	field := kind.Type.Schema.At(path[:len(path)-1]).Property(path[len(path)-1])
	for _, d := range r.versions[kind.Version()].documents {
		if field != nil && d.before.Pos.Compare(field.Pos) <= 0 && field.Pos.Compare(d.before.End()) <= 0 {
			return d, field.Pos.Line
		}
	}
	return nil, 0
}

// rewrite changes the documents: those of the removed version, and those that must make up for its going.
func (r *remover) rewrite() error {
	removed := r.versions[r.Version]
	if r.Kind == "" {
		r.removeDocuments()
	}
	r.note(cmp.Or(removed.stating("kinds", r.Kind), removed.documents[0]), "removed "+r.String())
	for _, pkg := range r.group.Versions {
		version := r.versions[pkg.Version]
		if version == removed && r.Kind == "" || !version.changed && !version.extendedRemoved {
			continue
		}
		if version.extendedRemoved && r.Kind == "" {
			r.skipBase(version)
		}
		for _, section := range sections {
			if err := r.restate(version, section); err != nil {
				return err
			}
		}
		isChanged := func(d *document) bool { return !jsonval.Equal(d.Node.JSON(), d.before.JSON()) }
		if i := slices.IndexFunc(version.documents, isChanged); i >= 0 && version != removed {
			r.note(version.documents[i], "changed the text of "+version.name+", whose API stays as it was")
		}
	}
	r.updateIncludes()
	for _, paths := range r.renamed {
		i := slices.IndexFunc(r.documents, func(d *document) bool { return d.file.Path == paths[1] })
		r.note(r.documents[i], "this file takes the place of "+paths[0])
	}
	return nil
}

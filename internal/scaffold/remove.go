package scaffold

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Remove plans the edit that takes a version, or a kind of one version, out of a spec that has loaded without errors.
// The other versions stay as they are: those that extended it are rewritten.
func Remove(loaded *compile.Project, target Target, files spec.Files) (*Edit, error) {
	r := &remover{Target: target, project: loaded, edit: &Edit{Files: files}, versions: map[string]*versionText{}}
	if err := r.find(); err != nil {
		return nil, err
	}
	if err := r.read(); err != nil {
		return nil, err
	}
	for _, kind := range r.kinds {
		if err := r.takeOut(kind); err != nil {
			return nil, err
		}
	}
	r.rebase()
	if err := r.write(); err != nil {
		return nil, err
	}
	attempt := strings.TrimSpace("remove " + r.Group + "/" + r.Version + " " + r.Kind)
	edited, err := compile.Load(loaded.Path, compile.Options{Files: r.edit, WithoutModule: true})
	switch {
	case err != nil:
		return nil, err
	case edited.Failed():
		return nil, refusal(attempt, edited)
	}
	if changed := firstChange(loaded, edited); changed != "" {
		return nil, fmt.Errorf("cannot %s, so nothing was written: it would change %s; edit the spec by hand", attempt, changed)
	}
	return r.edit, nil
}

type remover struct {
	Target
	project *compile.Project
	edit    *Edit
	group   *model.Group
	version *model.Package
	// kinds are those that go.
	kinds    []*model.Kind
	versions map[string]*versionText
}

// versionText is what the spec says of a version of the group.
type versionText struct {
	documents []*document
	// base is the version that it extends, or "".
	base string
	// whole has its `kinds` and `types`, with all that it inherits.
	whole *yamldoc.Node
	// changed is set if its documents must be written anew.
	changed bool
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
			return fmt.Errorf("%s: %s is the storage version of %s, and its only one: add another, or remove the kind with --kind %[3]s",
				kind.Pos, r.Version, kind.Resource.Kind)
		case !isOnly && kind.Storage:
			return fmt.Errorf("%s: %s is the storage version of %s: move `storage: true` to another, and migrate the stored objects first",
				kind.Pos, r.Version, kind.Resource.Kind)
		}
		r.kinds = append(r.kinds, kind)
	}
	if r.Kind != "" && r.kinds == nil {
		return fmt.Errorf("%s/%s has no kind %q: it has %s", r.Group, r.Version, r.Kind, strings.Join(kinds, ", "))
	}
	return nil
}

// read finds the documents of each version of the group, and merges them.
func (r *remover) read() error {
	counts := map[string]int{}
	for _, stated := range r.project.Spec.Documents {
		path := stated.Node.Pos.File
		counts[path]++
		if stated.Text("group") != r.Group {
			continue
		}
		file, err := r.edit.peek(path)
		if err != nil {
			return err
		}
		name := stated.Text("version")
		if r.versions[name] == nil {
			r.versions[name] = &versionText{}
		}
		version := r.versions[name]
		version.documents = append(version.documents, newDocument(file, counts[path]-1))
		version.base = cmp.Or(version.base, stated.Text("extends"))
	}
	for _, version := range r.versions {
		r.merge(version)
	}
	return nil
}

func (r *remover) merge(version *versionText) {
	if version.whole != nil {
		return
	}
	version.whole = r.inherited(version.base)
	for _, d := range version.documents {
		for _, section := range sections {
			declarations := version.whole.Ensure(section)
			for _, pair := range d.node.Get(section).Entries() {
				switch old := declarations.Get(pair.Key); {
				case pair.Value.IsNull():
					declarations.Delete(pair.Key)
				case old == nil:
					declarations.Set(pair.Key, pair.Value.Clone())
				default:
					declarations.Set(pair.Key, spec.Patch(spec.FollowMoves(old, pair.Value), pair.Value, new(diag.List)).Clone())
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
	others := slices.DeleteFunc(slices.Clone(kind.Resource.Versions), func(other *model.Kind) bool { return other == kind })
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
		// Of several versions that followed the first one, the oldest becomes the neighbour of the others.
		neighbour = cmp.Or(neighbour, next)
	}
	own.whole.Get("kinds").Delete(name)
	own.changed = true
	return nil
}

func (r *remover) kindToChange(kind *model.Kind) *yamldoc.Node {
	version := r.versions[kind.Version()]
	version.changed = true
	return version.whole.Get("kinds", kind.Resource.Kind)
}

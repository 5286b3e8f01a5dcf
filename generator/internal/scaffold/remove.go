package scaffold

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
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

// firstChange names something of the edited spec that is not as it was, or returns "".
func firstChange(was, now *compile.Project) string {
	for _, crd := range now.CRDs {
		i := slices.IndexFunc(was.CRDs, func(old *model.CRD) bool { return old.Name == crd.Name })
		if i < 0 {
			return "the name of " + crd.Name
		}
		old := *was.CRDs[i].CRD
		old.Spec.Versions = slices.DeleteFunc(slices.Clone(old.Spec.Versions), func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
			return crd.Schemas[v.Name] == nil
		})
		if len(old.Differences(crd.CRD)) > 0 {
			return "the CRD " + crd.Name
		}
	}
	old := goShapes(was.API)
	shapes := goShapes(now.API)
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		if shape, known := old[name]; known && shape != shapes[name] {
			return "the Go field " + name
		}
	}
	return ""
}

// goShapes describes each field of the generated Go types.
func goShapes(api *model.API) map[string]string {
	shapes := map[string]string{}
	for _, pkg := range api.Packages {
		for _, typ := range pkg.Types {
			for _, field := range typ.Schema.Fields {
				name := pkg.Dir + "." + typ.Name + "." + field.GoName
				shapes[name] = fmt.Sprint(field.Schema.Pointer, field.JSONOptions, field.Schema.GoShape())
			}
		}
	}
	return shapes
}

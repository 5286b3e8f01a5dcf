package scaffold

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	kubeversion "k8s.io/apimachinery/pkg/version"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/scaffold/yamledit"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Add plans the edit that puts a kind, a version or both into a spec that has loaded without errors.
// A new version extends the latest one. The group may be left out where the spec has only one.
func Add(loaded *compile.Project, target Target, files input.FS) (*Edit, error) {
	if groups := loaded.API.Groups; target.Group == "" {
		if len(groups) != 1 {
			return nil, fmt.Errorf("the spec has %d groups: name one with --group", len(groups))
		}
		target.Group = groups[0].Name
	}
	if err := target.check(); err != nil {
		return nil, err
	}
	e, err := newEditor(loaded, target, files)
	if err != nil {
		return nil, err
	}
	a := &adder{editor: e, group: &model.Group{}}
	if i := slices.IndexFunc(loaded.API.Groups, func(g *model.Group) bool { return g.Name == a.Group }); i >= 0 {
		a.group = loaded.API.Groups[i]
	}
	if i := slices.IndexFunc(a.group.Versions, func(p *model.Package) bool { return p.Version == a.Version }); i >= 0 {
		err = a.addKind(a.group.Versions[i])
	} else {
		err = a.addVersion()
	}
	if err != nil {
		return nil, err
	}
	edit, _, err := a.finish("add")
	return edit, err
}

type adder struct {
	*editor
	group *model.Group
}

// resource returns the kind as other versions have it, or nil.
func (a *adder) resource() *model.Resource {
	for _, resource := range a.group.Resources {
		if resource.Kind == a.Kind {
			return resource
		}
	}
	return nil
}

func (a *adder) addKind(version *model.Package) error {
	if a.Kind == "" {
		return fmt.Errorf("%s: %s/%s exists already: name a new version, or a new kind with --kind",
			version.Pos, a.Group, a.Version)
	}
	data, message := starter{Target: a.Target}, fmt.Sprintf("added kind %s to %s/%s", a.Kind, a.Group, a.Version)
	if resource := a.resource(); resource != nil {
		if err := a.checkFree(resource, version); err != nil {
			return err
		}
		a.keepStorage(resource)
		data.Unconverted = resource.Conversion == nil
		message += "; give it the fields of its other versions, or a conversion webhook"
	} else if slices.ContainsFunc(a.group.Versions, func(p *model.Package) bool { return p.Extends == version }) {
		data.Storage = true
		message += "; it is stored there, and the versions that extend " + a.Version + " have it too"
	}
	documents := a.documentsOf(version.Version)
	d := documents[0]
	for _, other := range documents {
		if other.Node.Get("kinds") != nil {
			d = other
		}
	}
	added, err := data.parse("new kind", d.file)
	if err != nil {
		return err
	}
	d.Borrow(added, "kinds", a.Kind)
	kinds, _ := added.Node.Find("kinds")
	if !d.Node.Get("kinds").IsNull() {
		d.put(d.Node.Get("kinds"), kinds.Value.Pairs[0])
	} else {
		d.put(d.Node, kinds)
	}
	a.note(d, message, "kinds", a.Kind)
	a.saveLast(d.file)
	return nil
}

// put sets a key of one of the document's mappings. A new key goes last or, between braces, first: only there can it
// be put without printing the others anew.
func (d *document) put(mapping *yamldoc.Node, pair yamldoc.Pair) {
	if d.IsFlow() && mapping.Get(pair.Key) == nil {
		mapping.Pairs = slices.Insert(mapping.Pairs, 0, pair)
	}
	mapping.Set(pair.Key, pair.Value)
}

// saveLast has a file saved after those in which kinds gain `storage: true`.
func (a *adder) saveLast(file *yamledit.File) {
	a.files = append(slices.DeleteFunc(a.files, func(other *yamledit.File) bool { return other == file }), file)
}

// checkFree makes sure that a kind of other versions can join this one without changing them.
func (a *adder) checkFree(resource *model.Resource, version *model.Package) error {
	for _, kind := range resource.Versions {
		if kind.Type.Package == version {
			return fmt.Errorf("%s: %s/%s has the kind %s already", kind.Pos, a.Group, a.Version, a.Kind)
		}
	}
	for _, document := range a.documentsOf(a.Version) {
		if removal, found := document.Node.Get("kinds").Find(a.Kind); found {
			return fmt.Errorf("%s: this entry removes %s from %s: delete it to have the kind back",
				removal.Pos, a.Kind, a.Version)
		}
	}
	for _, kind := range resource.Versions {
		for base := kind.Type.Package.Extends; base != nil; base = base.Extends {
			if base == version {
				return fmt.Errorf("%s: %s has %s and extends %s, so it would inherit the new fields: "+
					"move this kind to %[4]s instead", kind.Pos, kind.Version(), a.Kind, a.Version)
			}
		}
	}
	return nil
}

func (a *adder) addVersion() error {
	data, file := starter{Target: a.Target}, a.files[0]
	message := fmt.Sprintf("added %s/%s", a.Group, a.Version)
	candidates := a.group.Versions
	if resource := a.resource(); resource != nil {
		data.Kind, candidates = "", nil
		for _, kind := range resource.Versions {
			candidates = append(candidates, kind.Type.Package)
		}
	}
	if len(candidates) > 0 {
		base := slices.MaxFunc(candidates, func(p, q *model.Package) int { return compareAge(p.Version, q.Version) })
		for _, kind := range base.Kinds {
			a.keepStorage(kind.Resource)
		}
		documents := a.documentsOf(base.Version)
		data.Extends, file, message = base.Version, documents[0].file, message+", which extends "+base.Version
		for _, d := range documents {
			// A version inherits neither its gate nor its directory.
			data.Gate = cmp.Or(data.Gate, d.Node.Get("gate").String())
			if directory := d.Node.Get("go", "package").String(); directory != "" {
				data.Package = path.Join(path.Dir(path.Clean(directory)), a.Version)
			}
		}
		if data.Gate != "" {
			message += " and has its gate, " + data.Gate
		}
	} else if a.Kind == "" {
		return a.unknownGroup()
	}
	if data.Kind != "" {
		message += ", with kind " + a.Kind
	}
	added, err := data.parse("document", file)
	if err != nil {
		return err
	}
	file.Documents = append(file.Documents, added)
	a.note(&document{Document: added, file: file}, message)
	a.saveLast(file)
	return nil
}

func (a *adder) unknownGroup() error {
	var groups []string
	for _, group := range a.project.API.Groups {
		groups = append(groups, group.Name)
	}
	message := fmt.Sprintf("the spec has no group %s, and a new one needs --kind", a.Group)
	if match := diag.Closest(a.Group, groups); match != "" {
		message += fmt.Sprintf("; did you mean %q?", match)
	}
	return errors.New(message)
}

// keepStorage says `storage: true` where a kind is stored now, before it gains a second version.
func (a *adder) keepStorage(resource *model.Resource) {
	version := resource.Versions[0].Version()
	for _, d := range a.documentsOf(version) {
		kind := d.Node.Get("kinds", resource.Kind)
		if len(resource.Versions) > 1 || kind == nil || !kind.Get("storage").IsNull() {
			continue
		}
		kind = d.Node.Ensure("kinds", resource.Kind)
		kind.Delete("storage")
		kind.Pairs = slices.Insert(kind.Pairs, 0, yamldoc.Pair{Key: "storage", Value: yamldoc.FromJSON(true)})
		message := fmt.Sprintf("added `storage: true`, so that %s stays stored as %s", resource.Kind, version)
		a.note(d, message, "kinds", resource.Kind, "storage")
	}
}

// compareAge orders versions as they are released: v1, v2alpha1, v2beta1, v2.
// Kubernetes' own order is one of priority, in which v1 is ahead of v2beta1.
func compareAge(a, b string) int {
	major := func(version string) int {
		digits := strings.TrimPrefix(version, "v")
		number, _ := strconv.Atoi(strings.TrimSuffix(digits, strings.TrimLeft(digits, "0123456789")))
		return number
	}
	return cmp.Or(cmp.Compare(major(a), major(b)), kubeversion.CompareKubeAwareVersionStrings(a, b))
}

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
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Add plans the edit that puts a kind, a version or both into a spec that has loaded without errors.
// A new version extends the latest one. The group may be left out where the spec has only one.
func Add(loaded *compile.Project, target Target, files spec.Files) (*Edit, error) {
	if groups := loaded.API.Groups; target.Group == "" {
		if len(groups) != 1 {
			return nil, fmt.Errorf("the spec has %d groups: name one with --group", len(groups))
		}
		target.Group = groups[0].Name
	}
	if err := target.check(); err != nil {
		return nil, err
	}
	a := &adder{Target: target, project: loaded, group: &model.Group{}, edit: &Edit{Files: files}}
	if i := slices.IndexFunc(loaded.API.Groups, func(g *model.Group) bool { return g.Name == target.Group }); i >= 0 {
		a.group = loaded.API.Groups[i]
	}
	var err error
	if i := slices.IndexFunc(a.group.Versions, func(p *model.Package) bool { return p.Version == target.Version }); i >= 0 {
		err = a.addKind(a.group.Versions[i])
	} else {
		err = a.addVersion()
	}
	if err != nil {
		return nil, err
	}
	return a.edit, a.edit.try(loaded.Path, strings.TrimSpace("add "+target.Group+"/"+target.Version+" "+target.Kind))
}

type adder struct {
	Target
	project *compile.Project
	group   *model.Group
	edit    *Edit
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
		return fmt.Errorf("%s: %s/%s exists already: name a new version, or a new kind with --kind", version.Pos, a.Group, a.Version)
	}
	data, message := starter{Target: a.Target}, fmt.Sprintf("added kind %s to %s/%s", a.Kind, a.Group, a.Version)
	if resource := a.resource(); resource != nil {
		if err := a.checkFree(resource, version); err != nil {
			return err
		}
		if err := a.keepStorage(resource); err != nil {
			return err
		}
		data.Unconverted = resource.Conversion == nil
		message += "; give it the fields of its other versions, or a conversion webhook"
	} else if slices.ContainsFunc(a.group.Versions, func(p *model.Package) bool { return p.Extends == version }) {
		data.Storage = true
		message += "; it is stored there, and the versions that extend " + a.Version + " have it too"
	}
	documents := a.documents(version.Version)
	for _, document := range slices.Backward(documents) {
		if document.Get("kinds") != nil {
			return a.insert(document, entry{path: []string{"kinds"}, text: data.render("kind"), message: message})
		}
	}
	return a.insert(documents[0], entry{text: "kinds:\n" + data.KindEntry(), message: message})
}

// checkFree makes sure that a kind of other versions can join this one without changing them.
func (a *adder) checkFree(resource *model.Resource, version *model.Package) error {
	for _, kind := range resource.Versions {
		if kind.Type.Package == version {
			return fmt.Errorf("%s: %s/%s has the kind %s already", kind.Pos, a.Group, a.Version, a.Kind)
		}
	}
	for _, document := range a.documents(a.Version) {
		if removal, found := document.Get("kinds").Find(a.Kind); found {
			return fmt.Errorf("%s: this entry removes %s from %s: delete it to have the kind back", removal.Pos, a.Kind, a.Version)
		}
	}
	for _, kind := range resource.Versions {
		for base := kind.Type.Package.Extends; base != nil; base = base.Extends {
			if base == version {
				return fmt.Errorf("%s: %s has %s and extends %s, so it would inherit the new fields: move this kind to %[4]s instead",
					kind.Pos, kind.Version(), a.Kind, a.Version)
			}
		}
	}
	return nil
}

func (a *adder) addVersion() error {
	data, file := starter{Target: a.Target}, a.project.Path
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
			if err := a.keepStorage(kind.Resource); err != nil {
				return err
			}
		}
		documents := a.documents(base.Version)
		data.Extends, data.Package = base.Version, a.directoryBeside(documents)
		file, message = documents[0].Pos.File, message+", which extends "+base.Version
	} else if a.Kind == "" {
		return a.unknownGroup()
	}
	if data.Kind != "" {
		message += ", with kind " + a.Kind
	}
	text, err := a.edit.open(file)
	if err != nil {
		return err
	}
	return text.appendDocument(data.render("document"), message)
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

// directoryBeside returns the new version's directory if the one that it extends states its own, and else "".
func (a *adder) directoryBeside(base []*yamldoc.Node) string {
	for _, document := range base {
		if directory := document.Get("go", "package").String(); directory != "" {
			return path.Join(path.Dir(path.Clean(directory)), a.Version)
		}
	}
	return ""
}

// keepStorage says `storage: true` where a kind is stored now, before it gains a second version.
func (a *adder) keepStorage(resource *model.Resource) error {
	version := resource.Versions[0].Version()
	for _, document := range a.documents(version) {
		if len(resource.Versions) == 1 && document.Get("kinds", resource.Kind) != nil {
			return a.insert(document, entry{
				path: []string{"kinds", resource.Kind}, text: "storage: true\n",
				message: fmt.Sprintf("added `storage: true`, so that %s stays stored as %s", resource.Kind, version),
			})
		}
	}
	return nil
}

// documents returns those that add to a version of the group, as they were before the edit.
func (a *adder) documents(version string) []*yamldoc.Node {
	var nodes []*yamldoc.Node
	for _, document := range a.project.Spec.Documents {
		if document.Text("group") == a.Group && document.Text("version") == version {
			nodes = append(nodes, document.Node)
		}
	}
	return nodes
}

func (a *adder) insert(document *yamldoc.Node, e entry) error {
	for _, earlier := range a.project.Spec.Documents {
		if earlier.Node.Pos.File == document.Pos.File && earlier.Node.Pos.Compare(document.Pos) < 0 {
			e.document++
		}
	}
	text, err := a.edit.open(document.Pos.File)
	if err != nil {
		return err
	}
	return text.insert(e)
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

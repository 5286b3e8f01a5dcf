// Package reference writes a Markdown API reference, a page for each group and version.
package reference

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Page is what reference.md.tmpl sees. Every string in it is Markdown, with the spec's text escaped.
type Page struct {
	// Title is the group and version, or the name of a package of shared types.
	Title, Description, GoPackage string
	// Versions links to the group's other versions. RemovedKinds says which kinds only the version before has.
	Versions     []string
	RemovedKinds string
	Kinds        []Kind
	Types        []Type
	// Gates has the name and the description of each gate.
	Gates []Fact
}

// Kind is the section of a kind.
type Kind struct {
	Type
	// Facts are the names, the scope, the subresources and the like.
	Facts []Fact
	// Diagram is Mermaid source, or empty if the kind uses no other type.
	Diagram string
	// Neighbour links to the version that Changes compares with. It is empty for the first one.
	Neighbour string
	Changes   []Change
}

// Fact is a row in the table of a kind.
type Fact struct{ Name, Value string }

// Emitter writes the reference pages.
type Emitter struct{}

// Directories implements emit.Emitter.
func (Emitter) Directories(api *model.API) []string { return []string{api.Output.Docs} }

// Files returns the pages, or nothing if output.docs is not set.
func (Emitter) Files(in emit.Input, diags *diag.List) []output.File {
	api, set := in.API, in.Templates
	if api.Output.Docs == "" {
		return nil
	}
	s := newAnchorIndex(api)
	var jobs []gofile.Job
	for _, pkg := range api.Packages {
		if !pkg.Internal {
			jobs = append(jobs, gofile.Job{
				Template: "reference.md.tmpl", Package: model.Location{Dir: api.Output.Docs}, Name: pageName(pkg),
				Data: func(*gofile.File, *diag.List) any { return s.page(api, pkg) },
			})
		}
	}
	return set.Render(jobs, diags)
}

func (s *anchorIndex) page(api *model.API, pkg *model.Package) Page {
	page := Page{Title: escape(pkg.Name), Description: prose(pkg.Description)}
	if !api.FromCRDs {
		page.GoPackage = code(pkg.ImportPath)
	}
	if i := slices.IndexFunc(api.Groups, func(g *model.Group) bool { return g.Name == pkg.Group }); i >= 0 {
		page.Title = escape(pkg.Group + "/" + pkg.Version)
		for _, other := range api.Groups[i].Versions {
			if other != pkg {
				page.Versions = append(page.Versions, link(other.Version, pageName(other)))
			}
		}
		page.RemovedKinds = s.removedKinds(pkg, api.Groups[i])
	}
	for _, gate := range api.Gates {
		page.Gates = append(page.Gates, Fact{code(gate.Name), cell(gate.Description)})
	}
	users := usersOf(pkg)
	for _, t := range sections(pkg) {
		section := s.section(t, users[t])
		if t.Kind == nil {
			page.Types = append(page.Types, section)
			continue
		}
		kind := Kind{Type: section, Facts: facts(t.Kind), Diagram: diagram(t)}
		if before := t.Kind.Neighbour; before != nil {
			kind.Neighbour = link(before.Version(), pageName(before.Type.Package)+"#"+s.anchors[before.Type])
			kind.Changes = changes(before, t.Kind)
		}
		page.Kinds = append(page.Kinds, kind)
	}
	return page
}

func (s *anchorIndex) removedKinds(pkg *model.Package, group *model.Group) string {
	before := pkg.Extends
	if i := slices.Index(group.Versions, pkg); before == nil && i+1 < len(group.Versions) {
		before = group.Versions[i+1]
	}
	if before == nil {
		return ""
	}
	removed := slices.DeleteFunc(slices.Clone(before.Kinds), func(old *model.Kind) bool {
		return slices.ContainsFunc(pkg.Kinds, func(kind *model.Kind) bool { return kind.Resource == old.Resource })
	})
	return each(removed, func(kind *model.Kind) string { return s.typeLink(kind.Type, pkg) })
}

func facts(kind *model.Kind) []Fact {
	resource := kind.Resource
	all := []Fact{
		{"Resource", code(resource.Name())},
		{"Scope", resource.Scope},
		{"Needs the gate", each(kind.Gates, code)},
		{"Short names", each(resource.ShortNames, code)},
		{"Categories", each(resource.Categories, code)},
		{"Subresources", each(jsonval.Keys(kind.Subresources), code)},
		{"Selectable fields", each(kind.SelectableFields, locatedCode)},
		{"Columns", each(kind.Columns, func(column model.Located[jsonval.Object]) string {
			name, path := jsonval.Get[string](column.Value, "name"), jsonval.Get[string](column.Value, "jsonPath")
			return cell(name) + " (" + code(path) + ")"
		})},
	}
	if kind.Storage && len(resource.Versions) > 1 {
		all = append(all, Fact{"Storage version", "Yes"})
	}
	if !kind.Served {
		all = append(all, Fact{"Served", "No"})
	}
	if kind.Deprecated && kind.DeprecationWarning != nil {
		all = append(all, Fact{"Deprecated", "Yes: " + cell(*kind.DeprecationWarning)})
	} else if kind.Deprecated {
		all = append(all, Fact{"Deprecated", "Yes"})
	}
	return slices.DeleteFunc(all, func(fact Fact) bool { return fact.Value == "" })
}

package client

import (
	"cmp"
	"go/token"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
	"k8s.io/gengo/v2/namer"
	"k8s.io/gengo/v2/types"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/emit/markers"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Set has the groups, versions and kinds that get clients.
type Set struct {
	Groups []*Group
	// Minor is the N of the client-go v0.N that the module requires.
	Minor                                               int
	Clientset, Scheme, Interfaces, Apply, ApplyInternal model.Location
	// Shared, TypeConverter and Server are copied from package fixed. Server answers the fake clientset.
	Shared, TypeConverter, Server model.Location
	// Fake is the package of output.fake. Its Dir is empty if there is none.
	Fake model.Location

	api  *model.API
	dir  string
	jobs []gofile.Job
}

// Group is an API group that has kinds.
type Group struct {
	GoName    string
	Versions  []*Version
	Informers model.Location
}

// Version is a version of a group, with its packages.
type Version struct {
	Group *Group
	// GoName is such as V1alpha1, and Client the name of the group's client for it.
	GoName, Client                              string
	Kinds                                       []*Kind
	API, Typed, Fake, Listers, Informers, Apply model.Location

	pkg *model.Package
}

// Kind is a kind with the names that its clients have.
type Kind struct {
	// Name and Plural are exported, and the other two are not.
	Name, Plural, Private, PrivatePlural string
	// Kind, ListKind and Resource are the names on the wire.
	Kind, ListKind, Resource, ListName string
	Namespaced                         bool
	// Verbs has the standard methods, such as "updateStatus".
	Verbs map[string]bool
	// allowed is Verbs before +genclient:noVerbs, which leaves a kind its lister and its apply configuration.
	allowed map[string]bool
	Methods []Method
	// Subresources are those that have an Extract function.
	Subresources []string
	// HasStatus is set for the status subresource. Scale has the paths of the scale subresource, or is nil.
	HasStatus bool
	Scale     jsonval.Object
	Type      *model.Type
	Version   *Version
}

func newSet(in emit.Input, diags *diag.List) *Set {
	s := &Set{api: in.API, dir: in.Dir, Minor: clientGoMinor(filepath.Join(in.Dir, in.API.Output.Client.Dir))}
	s.Clientset, s.Scheme = s.locate("clientset/versioned", ""), s.locate("clientset/versioned/scheme", "")
	s.Interfaces = s.locate("informers/externalversions/internalinterfaces", "")
	s.Apply, s.ApplyInternal = s.locate("applyconfiguration", ""), s.locate("applyconfiguration/internal", "")
	copied := in.API.FixedPackages()
	s.Shared, s.Server = copied[fixed.Apply], cmp.Or(copied[fixed.FakeServer], copied[fixed.Tracker])
	s.Fake = in.API.Output.Fake
	s.TypeConverter = model.Location{ImportPath: s.Shared.ImportPath + "/typeconverter", Alias: "typeconverter"}
	for _, declared := range in.API.Groups {
		dir := groupDir(declared.Versions[0])
		group := &Group{GoName: groupGoName(declared), Informers: s.locate("informers/externalversions/"+dir, "")}
		for _, pkg := range declared.Versions {
			if version := s.newVersion(group, dir, pkg, diags); len(version.Kinds) > 0 {
				group.Versions = append(group.Versions, version)
			}
		}
		if len(group.Versions) > 0 {
			s.Groups = append(s.Groups, group)
		}
	}
	return s
}

// clientGoMinor takes the release from go.mod, as the client-go of older ones lacks parts of the newest API.
func clientGoMinor(dir string) int {
	module, _ := gomod.Find(dir) // Loading the spec has reported what cannot be read.
	for _, name := range []string{"k8s.io/client-go", "k8s.io/apimachinery"} {
		version, _ := module.Version(name)
		if minor, err := strconv.Atoi(strings.TrimPrefix(semver.MajorMinor(version), "v0.")); err == nil && minor > 0 {
			return minor
		}
	}
	return int(release.BuiltIn)
}

func (s *Set) locate(dir, alias string) model.Location {
	root, name := s.api.Output.Client, naming.Package(path.Base(dir))
	return model.Location{
		Name: name, Alias: cmp.Or(alias, name), Dir: path.Join(root.Dir, dir),
		ImportPath: path.Join(root.ImportPath, dir),
	}
}

// groupDir is the directory above a version's, which is what upstream names a group's packages after.
func groupDir(pkg *model.Package) string {
	parent, base := path.Split(pkg.ImportPath)
	if pkg.Group != "" && (base != naming.Package(pkg.Version) || path.Base(parent) == "internal") {
		return naming.GroupPackage(pkg.Group)
	}
	return strings.ToLower(path.Base(parent))
}

func groupGoName(group *model.Group) string {
	name, _, _ := strings.Cut(group.Name, ".")
	for _, pkg := range slices.Backward(group.Versions) {
		for _, line := range slices.Concat(markers.Package(pkg), pkg.Markers) {
			stated, found := strings.CutPrefix(line, "+groupGoName=")
			if found && (slices.Contains(pkg.Markers, line) || !token.IsIdentifier(name)) {
				name = stated
			}
		}
	}
	return namer.IC(name)
}

func (s *Set) newVersion(group *Group, dir string, pkg *model.Package, diags *diag.List) *Version {
	name := naming.Package(pkg.Version)
	at := func(root, prefix string) model.Location {
		return s.locate(path.Join(root, dir, name), prefix+pkg.Alias)
	}
	v := &Version{
		Group: group, GoName: namer.IC(name), Client: group.GoName + namer.IC(name), pkg: pkg, API: pkg.Location,
		Typed: at("clientset/versioned/typed", "typed"), Apply: s.applyLocation(pkg),
		Fake:    s.locate(path.Join("clientset/versioned/typed", dir, name, "fake"), "fake"+pkg.Alias),
		Listers: at("listers", "listers"), Informers: at("informers/externalversions", "informers"),
	}
	plurals := namer.NewPublicPluralNamer(map[string]string{"Endpoints": "Endpoints"})
	for _, declared := range pkg.Kinds {
		resource, goName := declared.Resource, declared.Type.Name
		plural := plurals.Name(&types.Type{Name: types.Name{Name: goName}})
		kind := &Kind{
			Name: goName, Plural: plural, Private: namer.IL(goName), PrivatePlural: namer.IL(plural), Kind: resource.Kind,
			Resource: resource.Plural, ListName: declared.ListName, Namespaced: resource.Namespaced(),
			ListKind: resource.ListKind, Type: declared.Type, Version: v,
			HasStatus: declared.HasStatusSubresource(), Scale: jsonval.Get[jsonval.Object](declared.Subresources, "scale"),
		}
		if kind.readMarkers(declared, diags) {
			v.Kinds = append(v.Kinds, kind)
		}
	}
	return v
}

func (s *Set) applyLocation(pkg *model.Package) model.Location {
	name := cmp.Or(pkg.Version, path.Base(pkg.ImportPath))
	return s.locate(path.Join("applyconfiguration", groupDir(pkg), naming.Package(name)), "apply"+pkg.Alias)
}

// Versions lists the versions of all groups.
func (s *Set) Versions() []*Version {
	var all []*Version
	for _, group := range s.Groups {
		all = append(all, group.Versions...)
	}
	return all
}

// Watched lists the versions that have informers.
func (g *Group) Watched() []*Version {
	return slices.DeleteFunc(slices.Clone(g.Versions), func(v *Version) bool { return len(v.Watched()) == 0 })
}

// Listed lists the kinds that have listers.
func (v *Version) Listed() []*Kind {
	unlisted := func(kind *Kind) bool { return !kind.allowed["get"] || !kind.allowed["list"] }
	return slices.DeleteFunc(slices.Clone(v.Kinds), unlisted)
}

// Watched lists the kinds that have informers.
func (v *Version) Watched() []*Kind {
	return slices.DeleteFunc(v.Listed(), func(kind *Kind) bool { return !kind.Verbs["watch"] })
}

// WatchedGroups lists the groups that have informers.
func (s *Set) WatchedGroups() []*Group {
	return slices.DeleteFunc(slices.Clone(s.Groups), func(g *Group) bool { return len(g.Watched()) == 0 })
}

// Applies reports whether the kind has an apply configuration.
func (k *Kind) Applies() bool { return k.allowed["apply"] || k.allowed["applyStatus"] }

// Scales reports whether any kind has the scale subresource.
func (s *Set) Scales() bool {
	return slices.ContainsFunc(s.Versions(), func(v *Version) bool {
		return slices.ContainsFunc(v.Kinds, func(kind *Kind) bool { return kind.Scale != nil })
	})
}

// Package model is the resolved API. The passes in compile build it from a spec; all else only reads it.
package model

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// API is everything that one spec declares.
type API struct {
	// Packages are the generated Go packages, sorted by group, then from the oldest version to the newest.
	Packages []*Package
	Groups   []*Group
	Output   Output
	Check    Check
	Waivers  []Waiver
	// Target is the oldest release that the CRDs must work on, or zero.
	Target release.Release
	// Guards is set where schemas keep out what Go cannot decode, unless they say otherwise.
	Guards bool
	Gates  []Gate
	// FromCRDs is set for the model of plain CRDs. Neither they nor their Go types are generated.
	FromCRDs bool
	// FieldNumbers is nil unless Output.Protobuf is set.
	FieldNumbers *FieldNumbers
}

// Gate is a feature gate.
type Gate struct{ Name, Description string }

// GateNames lists the gates that the spec declares.
func (a *API) GateNames() []string {
	var names []string
	for _, gate := range a.Gates {
		names = append(names, gate.Name)
	}
	return names
}

// Resources lists the resources of every group.
func (a *API) Resources() []*Resource {
	var all []*Resource
	for _, group := range a.Groups {
		all = append(all, group.Resources...)
	}
	return all
}

// Output says where files go. Paths use slashes and are relative to the spec's directory.
// An empty one is switched off.
type Output struct {
	// GoRoot is the fixed prefix of output.go.
	GoRoot, Docs, Samples string
	// Sets has at least one entry.
	Sets        []CRDSet
	JSONSchemas Located[string]
	// Kustomization is the path of the file, and KustomizedSet the index of the set that it lists.
	Kustomization Located[string]
	KustomizedSet int
	Embed         bool
	// CodeGenerator is set where kube_codegen.sh runs over the Go packages.
	CodeGenerator bool
	// Protobuf is set where the kinds and lists of each version have the methods of the protobuf serializer.
	Protobuf bool
	// OpenAPI is the path of a file.
	OpenAPI   Located[string]
	APIServer APIServer
	// Client is nil unless the spec asks for clients.
	Client            *Client
	Header, Templates Located[string]
	Install           Location
	// Validation is always set, but is written only where API.NeedsValidation says so.
	Validation         Location
	ValidationPos      diag.Pos
	ValidationIsStated bool
	Fake               Location
}

// Client says which client packages to write, and where.
type Client struct {
	Location
	Pos                                               diag.Pos
	ApplyConfiguration, Clientset, Listers, Informers bool
}

// Check holds the spec's settings for the CI gate.
type Check struct {
	// Enable and Disable adjust the default set of lint rules; "all" stands for every rule.
	Enable, Disable []Located[string]
	// Resources and Tests are files and directories of custom resources and of API tests, relative to the spec.
	Resources, Tests []Located[string]
	// AlphaMayBreak makes a breaking change to any alpha version a warning.
	AlphaMayBreak bool
}

// Located is a value with its position in the spec.
type Located[T any] struct {
	Value T
	Pos   diag.Pos
}

// Waiver silences a code between two positions, or for a subject, or in the whole spec if it has neither.
type Waiver struct {
	Code          diag.Code
	Pos, From, To diag.Pos
	Subject       diag.Subject
}

// Covers reports whether the waiver applies to d.
func (w Waiver) Covers(d diag.Diagnostic) bool {
	return w.Code == d.Code && w.Subject.Includes(d.Subject) &&
		(w.From == diag.Pos{} || w.From.Compare(d.Pos) <= 0 && d.Pos.Compare(w.To) <= 0)
}

// Location says where a Go package is.
type Location struct {
	// Name is the package clause. Dir is relative to the spec's directory, and empty for a package that is not generated.
	Name, Dir, ImportPath string
	// Alias is the name under which other packages import it, where that is free.
	Alias string
}

// Group is an API group.
type Group struct {
	Name string
	// Versions go from the highest priority to the lowest, and leave out Internal.
	Versions []*Package
	Internal *Package
	// Resources are sorted by kind.
	Resources  []*Resource
	Conversion Location
	// StructPairs and Hooks are those of the resources that convert, in the order of their first use.
	StructPairs []*StructPair
	Hooks       []*Hook
}

// Converts reports whether the group has a conversion package.
func (g *Group) Converts() bool {
	return slices.ContainsFunc(g.Resources, func(r *Resource) bool { return r.Converts })
}

// Package is a Go package: one version of a group, a package of shared types, or one that the spec imports.
type Package struct {
	Location
	Pos                         diag.Pos
	Group, Version, Description string
	// External is set for a package that kindsmith reads and does not write.
	External bool
	// Internal is set for a group's __internal version.
	Internal bool
	Extends  *Package
	// Registration names the tool whose types SchemeBuilder and GroupVersion have, or is empty.
	Registration string
	// MetaTags has the struct tags that the spec gives the fields of every kind and list, by field.
	MetaTags map[string]string
	// Documents has the first and the last position of each document that adds to the package.
	Documents [][2]diag.Pos
	// Omit lists the generated helpers that the author wants left out.
	Omit    []string
	Markers []string
	Kinds   []*Kind
	// Types has every type to declare, in order: each kind or named type, then its inline types.
	Types []*Type
}

// Resource is a kind across its versions: one CRD.
type Resource struct {
	Group                                   string
	Kind, ListKind, Plural, Singular, Scope string
	ShortNames, Categories                  []string
	Labels, Annotations                     jsonval.Object
	// Access is `view`, `admin` or `edit` if Kubernetes' built-in roles get to use the kind, and else `none`.
	Access string
	// Conversion is the CRD's block, or nil.
	Conversion jsonval.Object
	// Converts is set if conversion code is generated.
	Converts bool
	// MayConvert is set if the spec says nothing of conversion. Code is then generated if it needs no hook.
	MayConvert bool
	// Versions go from the oldest to the newest, and leave out Internal.
	Versions []*Kind
	Internal *Kind
	// Links join the versions, and Internal, into one tree.
	Links []*Link
	// KeyPos has the position of each of the keys above that the spec states.
	KeyPos map[string]diag.Pos
}

// Name is the CRD's name.
func (r *Resource) Name() string { return r.Plural + "." + r.Group }

// AllVersions lists the versions, and then Internal if there is one.
func (r *Resource) AllVersions() []*Kind {
	if r.Internal == nil {
		return r.Versions
	}
	return append(slices.Clip(r.Versions), r.Internal)
}

// Namespaced reports whether objects live in a namespace.
func (r *Resource) Namespaced() bool { return r.Scope != "Cluster" }

// Pos is the position of the key that the spec states, or else of the kind's newest version.
func (r *Resource) Pos(key string) diag.Pos {
	return r.KeyPos[key].Or(r.Versions[len(r.Versions)-1].Pos)
}

// Broken reports whether errors in the spec leave a version incomplete.
func (r *Resource) Broken() bool {
	return slices.ContainsFunc(r.Versions, func(k *Kind) bool { return k.Broken })
}

// Kind is one version of a resource.
type Kind struct {
	Pos      diag.Pos
	Resource *Resource
	// Type is the root struct. Its first fields are TypeMeta and ObjectMeta.
	Type *Type
	// ListName is the Go name of the list type.
	ListName string
	// MetaTags is that of the package, with the kind's own.
	MetaTags map[string]string
	// Meta has the schemas that the spec gives the kind's own apiVersion, kind and metadata.
	Meta                        map[string]*Schema
	Served, Storage, Deprecated bool
	DeprecationWarning          *string
	// Gates are those that the kind and its version need.
	Gates []string
	// Subresources is the CRD's block, or nil.
	Subresources     jsonval.Object
	Columns          []Located[jsonval.Object]
	SelectableFields []Located[string]
	// Neighbour is the version that Moved and Computed refer to. It is nil for the first one.
	Neighbour *Kind
	Moved     []Move
	Computed  []Located[string]
	// Unpaired has the fields of Neighbour that `moved` maps to null: a field of that name here is another one.
	Unpaired []Located[string]
	// Joined are the steps that led from Neighbour to this version while there were versions between them.
	Joined []JoinedStep
	// Link pairs the fields with those of Neighbour. It is nil without one, and may be after an error.
	Link *Link
	// KeyPos has the position of each key of the kind and of its subresources.
	KeyPos map[string]diag.Pos
	Broken bool
}

// IsObjectField reports whether a property is one that every Kubernetes object has.
func IsObjectField(name string) bool {
	return name == "apiVersion" || name == "kind" || name == "metadata"
}

// Version is the name of the kind's version.
func (k *Kind) Version() string { return k.Type.Package.Version }

// HasStatusSubresource reports whether status is written apart from the rest.
func (k *Kind) HasStatusSubresource() bool { return k.Subresources["status"] != nil }

// States reports whether a position is the package's own, and not in a version that it extends.
func (p *Package) States(pos diag.Pos) bool {
	for base := p.Extends; base != nil; base = base.Extends {
		for _, span := range base.Documents {
			if pos.File == span[0].File && span[0].Compare(pos) <= 0 && pos.Line <= span[1].Line {
				return false
			}
		}
	}
	return true
}

// GroupVersionName is the name of the package's variable that has the type schema.GroupVersion.
func (p *Package) GroupVersionName() string {
	if p.Registration == "register-gen" {
		return "SchemeGroupVersion"
	}
	return "GroupVersion"
}

// BuilderPackage is the import path of the package that has the type of SchemeBuilder, or "" for apimachinery.
func (p *Package) BuilderPackage() string {
	switch p.Registration {
	case "kubebuilder":
		return "sigs.k8s.io/controller-runtime/pkg/scheme"
	case "register-gen":
		return ""
	}
	return p.Registration
}

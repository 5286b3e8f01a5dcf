package apipackage

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/version"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/model"
)

// Install is the data of the install package's template. Its strings are Go expressions.
type Install struct {
	Name string
	// Adders are the AddToScheme functions of the versions, the internal types and the conversions.
	Adders []string
	// Groups has the GroupVersion values of each group, from the highest priority to the lowest.
	Groups   [][]string
	Mappings []Mapping
}

// Mapping is one served kind of the RESTMapper.
type Mapping struct{ GVK, GVR, Singular, Scope string }

// SharedFiles implements emit.Sharer: specs that have one install package are all installed by it.
func (Emitter) SharedFiles() []emit.SharedFile {
	return []emit.SharedFile{
		{Name: "install.go", Paths: installPaths, Render: renderInstall},
		{Name: handlerFile, Paths: handlerPaths, Render: renderHandler},
		{Name: embedCode, Paths: embedPaths(embedCode), Render: renderEmbedCode},
		{Name: embedData, Paths: embedPaths(embedData), Render: renderEmbedData},
	}
}

func installPaths(in emit.Input) []string {
	if len(in.API.Resources()) == 0 {
		return nil
	}
	return []string{installJob(in.API).Path()}
}

func renderInstall(wanted []emit.Wanted, diags *diag.List) []byte {
	apis := make([]*model.API, len(wanted))
	for i, by := range wanted {
		apis[i] = by.API
	}
	return renderShared(wanted[0], installJob(apis...), diags)
}

// renderShared renders a Go file with the templates of the first spec that wants it.
func renderShared(first emit.Wanted, job gofile.Job, diags *diag.List) []byte {
	return first.RenderShared(job, packagePos(first.API, path.Clean(job.Package.Dir)), diags)
}

func installJob(apis ...*model.API) gofile.Job {
	location := apis[0].Output.Install
	return gofile.Job{Template: "install.go.tmpl", Package: location, Data: func(file *gofile.File, _ *diag.List) any {
		groups := map[string][]*model.Group{}
		for _, api := range apis {
			for _, group := range api.Groups {
				groups[group.Name] = append(groups[group.Name], group)
			}
		}
		install := &Install{Name: location.Name}
		for _, name := range slices.Sorted(maps.Keys(groups)) {
			install.add(file, groups[name])
		}
		return install
	}}
}

// add installs one group, of which each spec may have some versions.
func (install *Install) add(file *gofile.File, parts []*model.Group) {
	var versions []*model.Package
	var others []model.Location
	for _, part := range parts {
		versions = append(versions, part.Versions...)
		if part.Internal != nil {
			others = append(others, part.Internal.Location)
		}
		if part.Converts() {
			others = append(others, part.Conversion)
		}
	}
	versions = slices.DeleteFunc(versions, func(pkg *model.Package) bool { return len(pkg.Kinds) == 0 })
	slices.SortFunc(versions, func(a, b *model.Package) int {
		return version.CompareKubeAwareVersionStrings(b.Version, a.Version)
	})
	slices.SortFunc(others, func(a, b model.Location) int { return cmp.Compare(b.ImportPath, a.ImportPath) })
	var priority []string
	for _, pkg := range versions {
		install.Adders = append(install.Adders, file.Name(pkg.Location, "AddToScheme"))
		priority = append(priority, file.Name(pkg.Location, pkg.GroupVersionName()))
		for _, kind := range pkg.Kinds {
			if kind.Served {
				install.Mappings = append(install.Mappings, mapping(file, kind))
			}
		}
	}
	for _, location := range others {
		install.Adders = append(install.Adders, file.Name(location, "AddToScheme"))
	}
	if priority != nil {
		install.Groups = append(install.Groups, priority)
	}
}

func mapping(file *gofile.File, kind *model.Kind) Mapping {
	location, scope := kind.Type.Package.Location, "RESTScopeRoot"
	if kind.Resource.Namespaced() {
		scope = "RESTScopeNamespace"
	}
	return Mapping{
		GVK: file.Name(location, kind.Type.Name+"GVK"),
		GVR: file.Name(location, kind.Type.Name+"GVR"),
		Singular: file.Name(location,
			kind.Type.Package.GroupVersionName()+".WithResource("+gofile.Quote(kind.Resource.Singular)+")"),
		Scope: file.Import("k8s.io/apimachinery/pkg/api/meta") + "." + scope,
	}
}

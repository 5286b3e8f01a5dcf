package resolve

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/naming"
	"github.com/kindsmith/kindsmith/generator/internal/util/gomod"
)

// unknownModule stands in for the import path of a spec that is outside any module.
const unknownModule = "module.invalid"

// layout gives packages their folders and import paths.
type layout struct {
	*resolver
	pattern, dir string
	patternPos   diag.Pos
	// stated is `output.module`.
	stated string
	taken  map[string]string
}

func (r *resolver) placeUnits() {
	output := r.spec.Documents[0].Block.Block("output")
	l := &layout{
		resolver: r, pattern: r.folder(output.Get("go"), defaultGoPattern), dir: filepath.Dir(r.spec.Path),
		patternPos: output.Get("go").Pos.Or(r.spec.Documents[0].Node.Pos), stated: output.Text("module"), taken: map[string]string{},
	}
	if err := module.CheckImportPath(l.stated); err != nil && output.Has("module") {
		r.diags.Errorf(output.Get("module").Node.Pos, diag.Module, "%v", err).WithHint("write the import path of the spec's folder")
		l.stated = unknownModule
	}
	if strings.ContainsAny(l.expand("g", "v"), "{}") {
		r.diags.Errorf(l.patternPos, diag.OutputPath, "%q has an unknown placeholder", l.pattern).WithHint("the placeholders are {group} and {version}")
		l.pattern = defaultGoPattern
	}
	r.api.Output.GoRoot = l.pattern
	if prefix, _, found := strings.Cut(l.pattern, "{"); found {
		r.api.Output.GoRoot = path.Dir(prefix + "x")
	}
	r.api.Output.Install = l.place(path.Join(r.api.Output.GoRoot, "install"), "the install package", l.patternPos)
	r.api.Output.Install.Name, r.api.Output.Install.Alias = "install", "install"
	for _, u := range r.units {
		l.placeUnit(u)
	}
	l.placeGroups()
}

func (l *layout) expand(group, version string) string {
	return path.Clean(strings.NewReplacer("{group}", naming.GroupPackage(group), "{version}", version).Replace(l.pattern))
}

// beside returns the folder of a package that goes with a version.
func (l *layout) beside(u *unit, name string) string {
	if u.folder.Value == "" && strings.Contains(l.pattern, "{version}") {
		return l.expand(u.Group, name)
	}
	if u.Dir == "." {
		return name
	}
	return path.Join(path.Dir(u.Dir), name)
}

func (l *layout) placeUnit(u *unit) {
	dir, owner := u.folder.Value, u.Group+"/"+u.Version
	switch {
	case u.Internal:
		dir = l.beside(u.origin, "internalversion")
	case u.Group == "":
		owner = "a package of shared types"
	case dir == "":
		dir = l.expand(u.Group, naming.Package(u.Version))
	}
	u.Location = l.place(dir, owner, u.folder.Pos.Or(u.Pos))
	if u.Group != "" {
		u.Alias = naming.Package(naming.GroupPackage(u.Group) + strings.TrimLeft(u.Version, "_"))
	}
}

func (l *layout) placeGroups() {
	groups := map[string]*model.Group{}
	for _, u := range l.units {
		if u.Group == "" {
			continue
		}
		if groups[u.Group] == nil {
			groups[u.Group] = &model.Group{Name: u.Group}
			l.api.Groups = append(l.api.Groups, groups[u.Group])
		}
		if group := groups[u.Group]; u.Internal {
			group.Internal = u.Package
		} else {
			group.Versions = slices.Insert(group.Versions, 0, u.Package)
		}
	}
	for _, group := range l.api.Groups {
		if len(group.Versions) == 1 && group.Internal == nil {
			continue
		}
		first := l.unitOf(group.Name, group.Versions[0].Version)
		folder := model.Located[string]{Value: l.beside(first, "conversion"), Pos: first.Pos}
		for _, pkg := range group.Versions {
			folder = cmp.Or(l.unitOf(group.Name, pkg.Version).conversionFolder, folder)
		}
		group.Conversion = l.place(folder.Value, "the conversions of "+group.Name, folder.Pos)
		group.Conversion.Alias = naming.GroupPackage(group.Name) + "conversion"
	}
}

func (l *layout) place(dir, owner string, pos diag.Pos) model.Location {
	// Folders that differ only in case are one on some file systems.
	if other, taken := l.taken[strings.ToLower(dir)]; taken {
		l.diags.Errorf(pos, diag.OutputPath, "%s and %s would share the folder %s", other, owner, dir).
			WithHint("move one with `go: {package: DIR}` (or `conversionPackage`) in its document, or put {group} and {version} in output.go")
	}
	l.taken[strings.ToLower(dir)] = owner
	importPath := l.importPath(dir, pos)
	if err := module.CheckImportPath(importPath); err != nil {
		l.diags.Errorf(pos, diag.OutputPath, "%q cannot be the folder of a Go package: %v", dir, err).WithHint("use letters, digits, - and _")
	}
	name := naming.Package(path.Base(importPath))
	return model.Location{Name: name, Alias: name, Dir: dir, ImportPath: importPath}
}

func (l *layout) importPath(dir string, pos diag.Pos) string {
	if l.stated != "" {
		return path.Join(l.stated, dir)
	}
	onDisk := filepath.Join(l.dir, filepath.FromSlash(dir))
	owner, err := gomod.Find(onDisk)
	if importPath, inside := owner.ImportPath(onDisk); inside {
		return importPath
	}
	switch own, _ := gomod.Find(l.dir); {
	case l.WithoutModule:
	case err != nil:
		l.diags.Errorf(l.patternPos, diag.Module, "cannot read go.mod: %v", err).WithHint("mend it, or state `output.module`")
	case own != nil:
		l.diags.Errorf(pos, diag.OutputPath, "the folder %s is outside the module %s", dir, own.Path).WithHint("a Go package has to be inside a module")
	default:
		l.diags.Errorf(l.patternPos, diag.Module, "there is no go.mod to take import paths from").
			WithHint("run `go mod init example.com/project`, or state `output: {module: example.com/project}`")
	}
	return path.Join(unknownModule, strings.ReplaceAll(dir, "..", "up"))
}

package resolve

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/fixed"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/naming"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// unknownModule stands in for the import path of a spec that is outside any module.
const unknownModule = "module.invalid"

// layout gives packages their directories and import paths.
type layout struct {
	keyReader
	packages      packageList
	withoutModule bool
	pattern, dir  string
	patternPos    diag.Pos
	// stated is `output.module`.
	stated string
	taken  map[string]string
}

func layOut(r keyReader, parsed *spec.Spec, packages packageList, withoutModule bool) *layout {
	output := parsed.Documents[0].Block.Block("output")
	l := &layout{
		keyReader: r, packages: packages, withoutModule: withoutModule,
		pattern: r.relativePath(output.Get("go"), defaultGoPattern), dir: filepath.Dir(parsed.Path),
		patternPos: output.Get("go").Pos.Or(parsed.Documents[0].Node.Pos), stated: output.Text("module"),
		taken: map[string]string{},
	}
	if err := module.CheckImportPath(l.stated); err != nil && output.Has("module") {
		r.diags.Errorf(output.Get("module").Node.Pos, diag.Module, "%v", err).
			WithHint("write the import path of the spec's directory")
		l.stated = unknownModule
	}
	if strings.ContainsAny(l.expand("g", "v"), "{}") {
		r.diags.Errorf(l.patternPos, diag.OutputPath, "%q has an unknown placeholder", l.pattern).
			WithHint("the placeholders are {group} and {version}")
		l.pattern = defaultGoPattern
	}
	r.api.Output.GoRoot = l.pattern
	if prefix, _, found := strings.Cut(l.pattern, "{"); found {
		r.api.Output.GoRoot = path.Dir(prefix + "x")
	}
	r.api.Output.Install = l.claim(path.Join(r.api.Output.GoRoot, "install"), "the install package", l.patternPos)
	r.api.Output.Install.Name, r.api.Output.Install.Alias = "install", "install"
	for _, p := range packages {
		l.locatePackage(p)
	}
	l.locateGroups()
	if slices.ContainsFunc(r.api.Groups, func(group *model.Group) bool { return group.Conversion.Dir != "" }) {
		l.claim(r.api.Output.BesideInstall(fixed.Converter).Dir, "the conversion engine", l.patternPos)
	}
	if r.api.Output.Protobuf {
		l.claim(r.api.Output.BesideInstall(fixed.Protobuf).Dir, "the protobuf package", l.patternPos)
	}
	l.locateClient(output)
	l.locateAPIServer(output)
	l.locateValidation(output)
	return l
}

func (l *layout) locateClient(output spec.Block) {
	entry, only := output.Get("client"), []string(nil)
	if entry.Node == nil {
		return
	}
	if entry.Node.Kind == yamldoc.Mapping {
		block := spec.Read(entry.Node, spec.Client, new(diag.List))
		entry, only = block.Get("path"), jsonval.Strings(block.Get("only").Value)
	}
	if dir := l.relativePath(entry, ""); dir != "" {
		wants := func(parts ...string) bool {
			return len(only) == 0 || slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(only, part) })
		}
		clientset := l.claim(path.Join(dir, "clientset"), "the clients", entry.Pos)
		l.api.Output.Client = &model.Client{
			Location: model.Location{Dir: dir, ImportPath: path.Dir(clientset.ImportPath)},
			Pos:      entry.Pos, ApplyConfiguration: wants("applyconfiguration", "clientset", "informers"),
			Clientset: wants("clientset", "informers"), Listers: wants("listers", "informers"), Informers: wants("informers"),
		}
	}
}

func (l *layout) expand(group, version string) string {
	return path.Clean(strings.NewReplacer("{group}", naming.GroupPackage(group), "{version}", version).Replace(l.pattern))
}

// beside returns the directory of a package that goes with a version.
func (l *layout) beside(p *specPackage, name string) string {
	if p.dir.Value == "" && strings.Contains(l.pattern, "{version}") {
		return l.expand(p.Group, name)
	}
	if p.Dir == "." {
		return name
	}
	return path.Join(path.Dir(p.Dir), name)
}

func (l *layout) locatePackage(p *specPackage) {
	dir, owner := p.dir.Value, p.Group+"/"+p.Version
	switch {
	case p.Internal:
		dir = l.beside(p.origin, "internalversion")
	case p.Group == "":
		owner = "a package of shared types"
	case dir == "":
		dir = l.expand(p.Group, naming.Package(p.Version))
	}
	p.Location = l.claim(dir, owner, p.dir.Pos.Or(p.Pos))
	if p.Group != "" {
		p.Alias = naming.Package(naming.GroupPackage(p.Group) + strings.TrimLeft(p.Version, "_"))
	}
}

func (l *layout) locateGroups() {
	groups := map[string]*model.Group{}
	for _, p := range l.packages {
		if p.Group == "" {
			continue
		}
		if groups[p.Group] == nil {
			groups[p.Group] = &model.Group{Name: p.Group}
			l.api.Groups = append(l.api.Groups, groups[p.Group])
		}
		if group := groups[p.Group]; p.Internal {
			group.Internal = p.Package
		} else {
			group.Versions = slices.Insert(group.Versions, 0, p.Package)
		}
	}
	for _, group := range l.api.Groups {
		if len(group.Versions) == 1 && group.Internal == nil {
			continue
		}
		first := l.packages.find(group.Name, group.Versions[0].Version)
		dir := model.Located[string]{Value: l.beside(first, "conversion"), Pos: first.Pos}
		for _, pkg := range group.Versions {
			dir = cmp.Or(l.packages.find(group.Name, pkg.Version).conversionDir, dir)
		}
		group.Conversion = l.claim(dir.Value, "the conversions of "+group.Name, dir.Pos)
		group.Conversion.Alias = naming.GroupPackage(group.Name) + "conversion"
	}
}

// claim gives a directory to a package, and reports it if another has it.
func (l *layout) claim(dir, owner string, pos diag.Pos) model.Location {
	// Directories that differ only in case are one on some file systems.
	if other, taken := l.taken[strings.ToLower(dir)]; taken {
		l.diags.Errorf(pos, diag.OutputPath, "%s and %s would share the directory %s", other, owner, dir).
			WithHint("move one with `go: {package: DIR}` (or `conversionPackage`) in its document, or put {group} " +
				"and {version} in output.go")
	}
	l.taken[strings.ToLower(dir)] = owner
	importPath := l.importPath(dir, pos)
	if err := module.CheckImportPath(importPath); err != nil {
		l.diags.Errorf(pos, diag.OutputPath, "%q cannot be the directory of a Go package: %v", dir, err).
			WithHint("use letters, digits, - and _")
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
	case l.withoutModule:
	case err != nil:
		l.diags.Errorf(l.patternPos, diag.Module, "cannot read go.mod: %v", err).
			WithHint("fix it, or state `output.module`")
	case own != nil:
		l.diags.Errorf(pos, diag.OutputPath, "the directory %s is outside the module %s", dir, own.Path).
			WithHint("a Go package has to be inside a module")
	default:
		l.diags.Errorf(l.patternPos, diag.Module, "there is no go.mod to take import paths from").
			WithHint("run `go mod init example.com/project`, or state `output: {module: example.com/project}`")
	}
	return path.Join(unknownModule, strings.ReplaceAll(dir, "..", "up"))
}

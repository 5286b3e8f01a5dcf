package compile

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile/celcheck"
	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/compile/history"
	"github.com/kindsmith/kindsmith/internal/compile/resolve"
	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/parallel"
)

var unknownCRDKey = diag.Define(diag.AreaWarning, "crd-unknown-key", "A key is not part of the CRD format.",
	"The API server drops the key, so a misspelt constraint is not enforced. kubectl asks for strict field "+
		"validation, under which the server refuses the whole CRD.")

// LoadCRDs makes a project of the CRDs in files, directories and "-", as if a spec listed them under `crds`.
// It returns an error only for a path that cannot be read.
func LoadCRDs(paths []string, options Options) (*Project, error) {
	go server.Prepare()
	options.Files = input.Disk{}
	names := slices.Clone(paths)
	if i := slices.Index(names, "-"); i >= 0 {
		names[i] = manifest.StdinName
	}
	p := &Project{
		Path: strings.Join(names, ", "), Dir: filepath.Dir(paths[0]), CRDPaths: paths,
		Sources: diag.Sources{}, Diags: new(diag.List), options: options,
	}
	if info, err := options.Files.Stat(paths[0]); err == nil && info.IsDir() {
		p.Dir = paths[0]
	}
	empty := &yamldoc.Node{Kind: yamldoc.Mapping, Pos: diag.Pos{File: names[0]}}
	p.Spec = spec.FromNodes(names[0], []*yamldoc.Node{empty}, p.Diags)
	p.API = resolve.Settings(p.Spec, resolve.Options{WithoutModule: true}, p.Diags)
	return p, p.readCRDs()
}

// loadListedCRDs loads a spec that has `crds`.
func (p *Project) loadListedCRDs(listed spec.Entry) error {
	p.API = resolve.Settings(p.Spec, resolve.Options{WithoutModule: p.options.WithoutModule}, p.Diags)
	if len(listed.Node.Items) == 0 {
		p.Diags.Errorf(listed.Pos, diag.InvalidValue, "the list of CRDs is empty").
			WithHint("name their files or directories")
	}
	for _, item := range listed.Node.Items {
		if path, exists := p.Existing(model.Located[string]{Value: item.Text, Pos: item.Pos}, p.Diags); exists {
			p.CRDPaths = append(p.CRDPaths, path)
		}
	}
	if p.Failed() {
		return nil
	}
	return p.readCRDs()
}

// Existing returns the path of a file or directory that the spec names, or reports that it is not there.
func (p *Project) Existing(named model.Located[string], diags *diag.List) (path string, exists bool) {
	if path = filepath.FromSlash(named.Value); !filepath.IsAbs(path) {
		path = filepath.Join(p.Dir, path)
	}
	_, err := p.options.Files.Stat(path)
	if cause, failed := errors.AsType[*fs.PathError](err); failed {
		diags.Errorf(named.Pos, diag.Include, "cannot read %q: %v", named.Value, cause.Err).
			WithHint("name files and directories, relative to the spec")
	}
	return path, err == nil
}

func (p *Project) readCRDs() error {
	if target := p.checkedRelease(); target.IsOld() {
		go server.PrepareFor(target)
	}
	reader := manifest.Reader{
		Files: p.options.Files, Stdin: p.options.Stdin, Sources: p.Sources, Diags: p.Diags, Mention: manifest.CRDKind,
	}
	var objects []manifest.Object
	for _, path := range p.CRDPaths {
		var problems diag.List
		reader.Diags = &problems
		found, err := reader.Read(path)
		if err != nil {
			return err
		}
		if len(manifest.CRDs(found, &problems)) == 0 && problems.Errors() == 0 {
			manifest.ReportNoCRDs(path, &problems)
		}
		p.Diags.Merge(&problems)
		objects = append(objects, found...)
	}
	p.compileCRDs(crd.Unique(crd.Decode(objects, p.Diags), p.Diags))
	return nil
}

// ManifestsIn returns the project's CRDs that come from a file with some text.
func (p *Project) ManifestsIn(text string) []*crd.Manifest {
	return slices.DeleteFunc(slices.Clone(p.manifests), func(m *crd.Manifest) bool {
		return p.Sources[m.Node.Pos.File] != text
	})
}

// Earlier returns a project with the settings of p and an earlier state of its CRDs, whose text is in sources.
// Those of them that are p's own have not changed, and are not compiled again.
func (p *Project) Earlier(manifests []*crd.Manifest, sources diag.Sources) *Project {
	api := *p.API
	api.Packages, api.Groups, api.Output.Sets = nil, nil, slices.Clone(api.Output.Sets)
	earlier := &Project{
		Path: p.Path, Dir: p.Dir, Spec: p.Spec, API: &api, Sources: sources, Diags: new(diag.List), options: p.options,
		unchanged: map[string]bool{},
	}
	var changed []*crd.Manifest
	for _, m := range manifests {
		if slices.Contains(p.manifests, m) {
			earlier.unchanged[m.Node.Pos.File] = true
		} else {
			changed = append(changed, m)
		}
	}
	earlier.compileCRDs(changed)
	return earlier
}

// compileCRDs gives the project the model of its manifests, and checks them. It leaves out those that are refused.
func (p *Project) compileCRDs(manifests []*crd.Manifest) {
	p.manifests = manifests
	byName, byGroup := map[string]*crd.Validated{}, map[string][]*crd.Validated{}
	for _, v := range parallel.Collect(manifests, p.Diags, validate) {
		byName[v.Name()], byGroup[v.CRD.Spec.Group] = v, append(byGroup[v.CRD.Spec.Group], v)
	}
	// The limits on a spec then hold for each group, and not for all that a cluster has.
	for _, api := range parallel.Collect(slices.Sorted(maps.Keys(byGroup)), p.Diags,
		func(group string, diags *diag.List) []*model.API {
			return []*model.API{p.modelOf(byGroup[group], diags)}
		},
	) {
		p.API.Packages, p.API.Groups = append(p.API.Packages, api.Packages...), append(p.API.Groups, api.Groups...)
	}
	for _, resource := range p.API.Resources() {
		if !resource.Broken() {
			p.CRDs = append(p.CRDs, &model.CRD{CRD: byName[resource.Name()].CRD, Resource: resource, Target: p.API.Target})
		}
	}
	for _, d := range p.Diags.Sorted() {
		if d.Severity == diag.Error {
			p.faulty = append(p.faulty, d.Pos.File)
		}
	}
	parallel.Collect(p.options.retarget(p.CRDs), p.Diags, func(definition *model.CRD, diags *diag.List) []struct{} {
		byName[definition.Name].Check(definition, diags)
		return nil
	})
	p.API.Output.Sets[0].CRDs = p.CRDs
	crd.CheckSizes(p.API.Output.Sets, p.Diags)
	p.checkInProject(p.API.Output.JSONSchemas)
}

func validate(m *crd.Manifest, diags *diag.List) []*crd.Validated {
	validated := m.Validate(diags)
	if validated == nil {
		return nil
	}
	for _, pair := range validated.UnknownKeys() {
		diags.Warnf(pair.Pos, unknownCRDKey, "%q is not part of the CRD format", pair.Key).
			WithHint("the server drops it, and `kubectl apply` refuses the CRD for it: fix or remove it")
	}
	return []*crd.Validated{validated}
}

func (p *Project) modelOf(group []*crd.Validated, diags *diag.List) *model.API {
	var nodes []*yamldoc.Node
	for _, validated := range group {
		dropped := map[diag.Pos]bool{}
		for _, pair := range validated.Dropped {
			dropped[pair.Pos] = true
		}
		nodes = append(nodes, asServerReads(validated.Node, dropped))
	}
	api := resolve.CRDs(nodes, resolve.Options{Types: typereader.NewSource(p.Dir, nil)}, diags)
	// Its findings are about conversions that kindsmith would write.
	history.Build(api, p.Dir, new(diag.List))
	celcheck.Run(api, diags)
	for _, group := range api.Groups {
		group.Conversion = model.Location{}
	}
	return api
}

// asServerReads returns a copy of a node without the entries at some positions. Its numbers and booleans are tagged,
// since a spec would read them as text where text is wanted.
func asServerReads(node *yamldoc.Node, dropped map[diag.Pos]bool) *yamldoc.Node {
	_, isText := node.Value.(string)
	if isText {
		return node
	}
	copied := *node
	copied.Tagged, copied.Pairs, copied.Items = node.Value != nil, make([]yamldoc.Pair, 0, len(node.Pairs)), nil
	for _, pair := range node.Pairs {
		if !dropped[pair.Pos] {
			pair.Value = asServerReads(pair.Value, dropped)
			copied.Pairs = append(copied.Pairs, pair)
		}
	}
	for _, item := range node.Items {
		copied.Items = append(copied.Items, asServerReads(item, dropped))
	}
	return &copied
}

// MayHaveCRD reports whether a CRD that the project lacks may be one that could not be read, or was refused.
func (p *Project) MayHaveCRD(name string) bool {
	return slices.ContainsFunc(p.faulty, func(file string) bool { return strings.Contains(p.Sources[file], name) })
}

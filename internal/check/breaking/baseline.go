package breaking

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/compile/crd"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/gitref"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
)

// Loader finds the baseline for a project that can be checked.
type Loader struct {
	Project  *compile.Project
	Stdin    io.Reader
	Progress func(string)
}

// Load reads a git ref, a spec file, or CRDs from a file, a directory or "-".
// Errors in their content go to the project's diagnostics.
// The baseline is empty if there is nothing to compare with.
func (l Loader) Load(against string) (*Baseline, error) {
	if against == "-" {
		return l.fromCRDs(against)
	}
	info, err := input.Disk{}.Stat(against)
	switch {
	case err != nil:
		return l.fromCommit(against)
	case gitref.Exists(l.Project.Dir, against):
		return nil, fmt.Errorf("%q is both a path and a git ref\nWrite ./%s for the path, or %s~0 for the ref",
			against, against, against)
	case info.Mode().IsRegular() && !holdsManifests(against):
		return l.fromSpec(against)
	}
	return l.fromCRDs(against)
}

// holdsManifests reports whether a file has Kubernetes objects in it, which no spec has.
func holdsManifests(path string) bool {
	data, err := input.Disk{}.ReadFile(path)
	if err != nil {
		return false
	}
	reader := manifest.Reader{Sources: diag.Sources{}, Diags: &diag.List{}}
	return slices.ContainsFunc(reader.Parse(path, data), func(o manifest.Object) bool { return o.APIVersion() != "" })
}

func (l Loader) fromSpec(path string) (*Baseline, error) {
	old, err := compile.Load(path, compile.Options{WithoutModule: true, Progress: l.Progress})
	if err != nil {
		return nil, err
	}
	if old.Failed() {
		l.reportErrors(old.Diags, old.Sources)
		return &Baseline{}, nil
	}
	if l.Project.API.FromCRDs {
		// There is no Go API to compare.
		return &Baseline{CRDs: Of(old.Default()).CRDs}, nil
	}
	return Of(old), nil
}

// Of returns a project that has no errors as a baseline.
func Of(p *compile.Project) *Baseline { return baselineOf(p, p.CRDs, nil) }

// baselineOf returns some CRDs of a project as a baseline, with the imported types as they are in committed.
func baselineOf(p *compile.Project, crds []*model.CRD, committed []*openapi.CRD) *Baseline {
	baseline := &Baseline{API: p.API, project: p, committed: committed}
	if p.API.FromCRDs {
		baseline.API = nil
	}
	for _, definition := range crds {
		normal := definition.Normalize()
		if was := findSameKind(committed, normal); was != nil {
			for _, kind := range definition.Resource.Versions {
				version := kind.Version()
				normal.Schemas[version] = restoreImports(normal.Schemas[version], was.Schemas[version], kind.Type.Schema, true)
			}
		}
		baseline.CRDs = append(baseline.CRDs, normal)
	}
	return baseline
}

// reportErrors reports the errors in other files, and lets the project quote their lines.
func (l Loader) reportErrors(diags *diag.List, sources diag.Sources) {
	maps.Copy(l.Project.Sources, sources)
	for _, d := range diags.Sorted() {
		if d.Severity == diag.Error {
			l.Project.Diags.Add(d)
		}
	}
}

func (l Loader) fromCRDs(path string) (*Baseline, error) {
	reader := manifest.Reader{Stdin: l.Stdin, Sources: diag.Sources{}, Diags: &diag.List{}, Mention: manifest.CRDKind}
	all, err := l.read(reader, path)
	switch {
	case err != nil:
		return nil, err
	case reader.Diags.Errors() > 0:
		l.reportErrors(reader.Diags, reader.Sources)
		return &Baseline{}, nil
	case len(all) == 0 && path == "-":
		return nil, errors.New("standard input has no CRD to compare with")
	case len(all) == 0:
		return nil, fmt.Errorf("%s has no CRD to compare with", path)
	}
	isPlain := l.Project.API.FromCRDs
	ours := slices.DeleteFunc(slices.Clone(all), func(m *crd.Manifest) bool {
		// A cluster has the CRDs of other projects too. Plain CRDs in files are all there was, so a group may be gone.
		return !l.hasGroupOf(m.CRD) && (!isPlain || m.Node.Get("metadata", "uid") != nil)
	})
	// With no group in common, the group was renamed or the path is wrong. Neither may pass.
	if len(ours) == 0 {
		ours = all
	}
	var baseline *Baseline
	if isPlain {
		baseline = l.plainBaseline(ours, reader)
	} else {
		baseline = &Baseline{CRDs: normalized(ours)}
	}
	if len(ours) < len(all) {
		baseline.Note = fmt.Sprintf("skipped the CRDs of other groups: %d", len(all)-len(ours))
	}
	return baseline, nil
}

func (l Loader) hasGroupOf(c *openapi.CRD) bool {
	return slices.ContainsFunc(l.Project.API.Groups, func(group *model.Group) bool { return group.Name == c.Spec.Group })
}

// read returns the CRDs at some paths. For a file that the project has too, those are the project's own.
func (l Loader) read(reader manifest.Reader, paths ...string) ([]*crd.Manifest, error) {
	var unchanged []*crd.Manifest
	reader.Skip = func(text string) bool {
		own := l.Project.ManifestsIn(text)
		unchanged = append(unchanged, own...)
		return len(own) > 0
	}
	found, err := reader.Read(paths...)
	return decodeCRDs(found, reader.Diags, unchanged...), err
}

// decodeCRDs returns the CRDs that can be compared, with some that are decoded already, and reports the others.
// It skips a document that only has a CRD's name, such as a kustomize patch, and a copy with other labels.
func decodeCRDs(found []manifest.Object, diags *diag.List, manifests ...*crd.Manifest) []*crd.Manifest {
	for _, m := range crd.Decode(found, diags) {
		isCopy := func(other *crd.Manifest) bool {
			return other.Name() == m.Name() && sameSpec(other.CRD.Normalize(), m.CRD.Normalize())
		}
		if m.CRD.Spec.Group != "" && m.CRD.Spec.Names.Kind != "" && !slices.ContainsFunc(manifests, isCopy) {
			manifests = append(manifests, m)
		}
	}
	return crd.Unique(manifests, diags)
}

// normalized returns CRDs in the form that is compared.
func normalized(manifests []*crd.Manifest) []*openapi.CRD {
	var crds []*openapi.CRD
	for _, m := range manifests {
		normal := m.CRD.Normalize()
		// A cluster may still hold objects in any version that was ever its storage version.
		for _, name := range m.Node.Get("status", "storedVersions").Elements() {
			if version := findVersion(normal, name.String()); version != nil {
				version.Storage = true
			}
		}
		crds = append(crds, normal)
	}
	return crds
}

// findSameKind returns the CRD in a list that has the group and kind of another, or nil.
func findSameKind(crds []*openapi.CRD, other *openapi.CRD) *openapi.CRD {
	for _, c := range crds {
		if c.Spec.Group == other.Spec.Group && c.Spec.Names.Kind == other.Spec.Names.Kind {
			return c
		}
	}
	return nil
}

func sameSpec(a, b *openapi.CRD) bool {
	return equality.Semantic.DeepEqual(a.Spec, b.Spec) && maps.EqualFunc(a.Schemas, b.Schemas, (*openapi.Schema).Equal)
}

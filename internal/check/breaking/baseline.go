package breaking

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/gitref"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
)

// Loader finds the baseline for a project that has no errors.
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
	return Of(old), nil
}

// Of returns a project that has no errors as a baseline.
func Of(p *compile.Project) *Baseline { return baselineOf(p, p.CRDs, nil) }

// baselineOf returns some CRDs of a project as a baseline, with the imported types as they are in committed.
func baselineOf(p *compile.Project, crds []*model.CRD, committed []*openapi.CRD) *Baseline {
	baseline := &Baseline{API: p.API, project: p, committed: committed}
	for _, definition := range crds {
		crd := definition.Normalize()
		if was := findSameKind(committed, crd); was != nil {
			for _, kind := range definition.Resource.Versions {
				version := kind.Version()
				crd.Schemas[version] = restoreImports(crd.Schemas[version], was.Schemas[version], kind.Type.Schema, true)
			}
		}
		baseline.CRDs = append(baseline.CRDs, crd)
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
	found, err := reader.Read(path)
	if err != nil {
		return nil, err
	}
	crds := decodeCRDs(found, reader.Diags)
	switch {
	case reader.Diags.Errors() > 0:
		l.reportErrors(reader.Diags, reader.Sources)
		return &Baseline{}, nil
	case len(crds) == 0 && path == "-":
		return nil, errors.New("standard input has no CRD to compare with")
	case len(crds) == 0:
		return nil, fmt.Errorf("%s has no CRD to compare with", path)
	}
	ours := slices.DeleteFunc(slices.Clone(crds), func(crd *openapi.CRD) bool { return !l.hasGroupOf(crd) })
	// With no group in common, the group was renamed or the path is wrong. Neither may pass.
	if len(ours) == 0 || len(ours) == len(crds) {
		return &Baseline{CRDs: crds}, nil
	}
	return &Baseline{CRDs: ours, Note: fmt.Sprintf("skipped the CRDs of other groups: %d", len(crds)-len(ours))}, nil
}

func (l Loader) hasGroupOf(crd *openapi.CRD) bool {
	return slices.ContainsFunc(l.Project.API.Groups, func(group *model.Group) bool { return group.Name == crd.Spec.Group })
}

// decodeCRDs returns, normalized, the CRDs that can be compared, and reports the others.
// It skips a document that only has a CRD's name, such as a kustomize patch.
func decodeCRDs(found []manifest.Object, diags *diag.List) []*openapi.CRD {
	var crds []*openapi.CRD
	positions := map[*openapi.CRD]diag.Pos{}
	for _, object := range manifest.CRDs(found, diags) {
		node := object.Node
		if node.Get("spec", "group").String() == "" || node.Get("spec", "names", "kind").String() == "" {
			continue
		}
		crd, err := openapi.DecodeCRD(manifest.Authored(object))
		if err != nil {
			diags.Errorf(node.Pos, diag.InvalidValue, "%s is not a well-formed CRD: %v", object.Name(), err).
				WithHint("compare with the CRD as it was installed")
			continue
		}
		crd = crd.Normalize()
		// A cluster may still hold objects in any version that was ever its storage version.
		for _, name := range node.Get("status", "storedVersions").Elements() {
			if version := findVersion(crd, name.String()); version != nil {
				version.Storage = true
			}
		}
		switch earlier := findSameKind(crds, crd); {
		case earlier == nil:
			crds, positions[crd] = append(crds, crd), node.Pos
		case !sameSpec(earlier, crd):
			diags.Errorf(node.Pos, diag.Duplicate, "the CRD %s is there twice, and the two differ", object.Name()).
				WithHint("the other is at %s; name a path that has only one of them", positions[earlier])
		}
	}
	return crds
}

// findSameKind returns the CRD in a list that has the group and kind of another, or nil.
func findSameKind(crds []*openapi.CRD, other *openapi.CRD) *openapi.CRD {
	for _, crd := range crds {
		if crd.Spec.Group == other.Spec.Group && crd.Spec.Names.Kind == other.Spec.Names.Kind {
			return crd
		}
	}
	return nil
}

func sameSpec(a, b *openapi.CRD) bool {
	return equality.Semantic.DeepEqual(a.Spec, b.Spec) && maps.EqualFunc(a.Schemas, b.Schemas, (*openapi.Schema).Equal)
}

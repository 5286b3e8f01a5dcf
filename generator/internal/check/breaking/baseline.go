package breaking

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/gitref"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// Loader finds the baseline for a project that has no errors.
type Loader struct {
	Project  *compile.Project
	Stdin    io.Reader
	Progress func(string)
}

// Load reads a git ref, a spec file, or CRDs from a file, a folder or "-".
// What is wrong with their content goes to the project's diagnostics. The baseline is empty if there is nothing to compare with.
func (l Loader) Load(against string) (*Baseline, error) {
	if against == "-" {
		return l.fromCRDs(against)
	}
	info, err := os.Stat(against)
	switch {
	case err != nil:
		return l.fromCommit(against)
	case gitref.Exists(l.Project.Dir, against):
		return nil, fmt.Errorf("%q is both a path and a git ref\nWrite ./%s for the path, or %s~0 for the ref", against, against, against)
	case info.Mode().IsRegular() && !holdsManifests(against):
		return l.fromSpec(against)
	}
	return l.fromCRDs(against)
}

// holdsManifests reports whether a file has Kubernetes objects in it, which no spec has.
func holdsManifests(path string) bool {
	data, err := yamldoc.ReadFile(path)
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
		l.adoptErrors(old.Diags, old.Sources)
		return &Baseline{}, nil
	}
	return Of(old), nil
}

// Of returns a project that has no errors as a baseline.
func Of(p *compile.Project) *Baseline {
	baseline := &Baseline{API: p.API}
	for _, definition := range p.CRDs {
		baseline.CRDs = append(baseline.CRDs, openapi.Normalize(definition.Object))
	}
	return baseline
}

// adoptErrors reports the errors in other files, and lets the project quote their lines.
func (l Loader) adoptErrors(diags *diag.List, sources diag.Sources) {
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
	crds := normalized(found, reader.Diags)
	switch {
	case reader.Diags.Errors() > 0:
		l.adoptErrors(reader.Diags, reader.Sources)
		return &Baseline{}, nil
	case len(crds) == 0 && path == "-":
		return nil, errors.New("standard input has no CRD to compare with")
	case len(crds) == 0:
		return nil, fmt.Errorf("%s has no CRD to compare with", path)
	}
	ours := slices.DeleteFunc(slices.Clone(crds), func(object jsonval.Object) bool {
		return !slices.ContainsFunc(l.Project.API.Groups, func(group *model.Group) bool { return group.Name == groupOf(object) })
	})
	// With no group in common, the group was renamed or the path is wrong. Neither may pass.
	if len(ours) == 0 || len(ours) == len(crds) {
		return &Baseline{CRDs: crds}, nil
	}
	return &Baseline{CRDs: ours, Note: fmt.Sprintf("skipped the CRDs of other groups: %d", len(crds)-len(ours))}, nil
}

// normalized picks out the CRDs that can be compared, and reports the others.
// A document that only has a CRD's name, such as a kustomize patch, is not one.
func normalized(found []manifest.Object, diags *diag.List) []jsonval.Object {
	var crds []jsonval.Object
	places := map[string]diag.Pos{}
	for _, definition := range manifest.CRDs(found, diags) {
		object := manifest.Authored(definition)
		if groupOf(object) == "" || nameOf(object, "kind") == "" {
			continue
		}
		if _, err := openapi.Typed(object); err != nil {
			diags.Errorf(definition.Node.Pos, diag.InvalidValue, "%s is not a well-formed CRD: %v", definition.Name(), err).
				WithHint("compare with the CRD as it was installed")
			continue
		}
		object = openapi.Normalize(object)
		// A cluster knows of every version that has ever been its storage version.
		for _, name := range definition.Node.Get("status", "storedVersions").Elements() {
			if version := versionOf(object, name.String()); version != nil {
				version["storage"] = true
			}
		}
		switch earlier := slices.IndexFunc(crds, func(other jsonval.Object) bool { return sameKind(object, other) }); {
		case earlier < 0:
			crds, places[definition.Name()] = append(crds, object), definition.Node.Pos
		case !jsonval.Equal(crds[earlier]["spec"], object["spec"]):
			diags.Errorf(definition.Node.Pos, diag.Duplicate, "the CRD %s is there twice, and the two differ", definition.Name()).
				WithHint("the other is at %s; name a path that has only one of them", places[definition.Name()])
		}
	}
	return crds
}

func sameKind(a, b jsonval.Object) bool {
	return groupOf(a) == groupOf(b) && nameOf(a, "kind") == nameOf(b, "kind")
}

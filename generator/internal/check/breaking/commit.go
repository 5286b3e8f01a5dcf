package breaking

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/compile"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/gitref"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// fromCommit reads the spec as a commit has it. Where that cannot be done, the commit's CRDs stand in for it.
func (l Loader) fromCommit(ref string) (*Baseline, error) {
	files, err := gitref.Open(l.Project.Dir, ref)
	if err != nil {
		return nil, err
	}
	old, err := compile.Load(l.Project.Path, compile.Options{Files: files, WithoutModule: true, Progress: l.Progress})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("at %s: %w", ref, err)
	}
	if err == nil && !old.Failed() {
		return withCommittedImports(old, files)
	}
	committed, err := committedCRDs(l.Project, files)
	if err != nil {
		return nil, err
	}
	// Another spec may share the folder, and its kinds have not been removed.
	committed = slices.DeleteFunc(committed, func(object jsonval.Object) bool {
		sameGroup := slices.ContainsFunc(l.Project.API.Groups, func(group *model.Group) bool { return group.Name == groupOf(object) })
		return !sameGroup || old == nil && successor(object, l.Project.CRDs) == nil
	})
	baseline := &Baseline{CRDs: committed}
	switch {
	case old != nil:
		l.reportInvalid(ref, old, len(committed) > 0)
	case len(committed) > 0:
		baseline.Note = fmt.Sprintf("%s does not exist at %s: comparing with the CRDs in %s there", l.Project.Path, ref, l.Project.API.Output.CRD)
	default:
		baseline.Note = fmt.Sprintf("%s does not exist at %s, so nothing can break", l.Project.Path, ref)
	}
	return baseline, nil
}

func (l Loader) reportInvalid(ref string, old *compile.Project, hasCRDs bool) {
	problems := old.Diags.Sorted()
	first := problems[slices.IndexFunc(problems, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })]
	report, outcome := l.Project.Diags.Errorf, "nothing was compared"
	if hasCRDs {
		report, outcome = l.Project.Diags.Warnf, "only its committed CRDs were compared"
	}
	report(specStart(l.Project), baselineInvalid, "the spec has errors at %s, so %s", ref, outcome).
		WithHint("the first is %s:%s: %s", ref, first.Pos, first.Message)
}

// committedCRDs returns the CRDs that a commit has in a project's CRD folder. Files that are not usable are left out.
func committedCRDs(p *compile.Project, files *gitref.Files) ([]jsonval.Object, error) {
	if p.API.Output.CRD == "" {
		return nil, nil
	}
	paths, err := files.Glob(filepath.Join(p.Dir, filepath.FromSlash(p.API.Output.CRD)), "*")
	if err != nil {
		return nil, err
	}
	reader := manifest.Reader{Sources: diag.Sources{}, Diags: &diag.List{}}
	var found []manifest.Object
	for _, path := range paths {
		if !manifest.IsManifestFile(path) {
			continue
		}
		if data, err := files.ReadFile(path); err == nil {
			found = append(found, reader.Parse(path, data)...)
		}
	}
	return normalized(found, reader.Diags), nil
}

// withCommittedImports makes the baseline of a commit's spec. The types that it imports were read as they are today,
// which would hide a change in them, so their schemas come from the commit's CRDs where it has those.
func withCommittedImports(old *compile.Project, files *gitref.Files) (*Baseline, error) {
	committed, err := committedCRDs(old, files)
	if err != nil {
		return nil, err
	}
	baseline := Of(old)
	for _, object := range baseline.CRDs {
		i := slices.IndexFunc(committed, func(other jsonval.Object) bool { return sameKind(object, other) })
		if i < 0 {
			continue
		}
		for _, kind := range kindsOf(old.API, object) {
			if version := versionOf(object, kind.Version()); version != nil {
				root := restoreImports(schemaOf(version), schemaOf(versionOf(committed[i], kind.Version())), kind.Type.Schema, true)
				version["schema"] = jsonval.Object{"openAPIV3Schema": root}
			}
		}
	}
	return baseline, nil
}

// restoreImports returns a copy of the schema of node, with the imported types in it as they are in committed.
func restoreImports(schema, committed jsonval.Object, node *model.Schema, isRoot bool) jsonval.Object {
	if schema == nil || committed == nil || node == nil {
		return schema
	}
	if isImported(node) {
		return restoreImport(schema, committed, node)
	}
	restored := maps.Clone(schema)
	for _, keyword := range []string{"items", "additionalProperties"} {
		if element := jsonval.Get[jsonval.Object](schema, keyword); element != nil {
			restored[keyword] = restoreImports(element, jsonval.Get[jsonval.Object](committed, keyword), node.Element(), false)
		}
	}
	properties := maps.Clone(propertiesOf(schema))
	if properties == nil {
		return restored
	}
	restored["properties"] = properties
	for _, p := range node.Properties() {
		fresh, was := property(schema, p.Name), property(committed, p.Name)
		switch {
		case fresh == nil || was == nil || isRoot && p.Name == "metadata":
		case slices.ContainsFunc(p.Via, func(embedded *model.Field) bool { return isImported(embedded.Schema) }):
			properties[p.Name] = was
		default:
			properties[p.Name] = restoreImports(fresh, was, p.Schema, false)
		}
	}
	return restored
}

// restoreImport returns the committed schema of an imported type, under what the spec says beside it.
func restoreImport(schema, committed jsonval.Object, node *model.Schema) jsonval.Object {
	restored := maps.Clone(committed)
	for ; node != nil; node = node.Base {
		stated := slices.Collect(maps.Keys(node.Keywords))
		if len(node.Rules) > 0 {
			stated = append(stated, openapi.Validations)
		}
		for _, keyword := range stated {
			if restored[keyword] = schema[keyword]; schema[keyword] == nil {
				delete(restored, keyword)
			}
		}
		if node.Type != nil && node.Type.Package.External {
			break
		}
	}
	return restored
}

func isImported(node *model.Schema) bool {
	for ; node != nil; node = node.Base {
		if node.Type != nil && node.Type.Package.External {
			return true
		}
	}
	return false
}

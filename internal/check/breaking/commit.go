package breaking

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/gitref"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
)

// fromCommit reads the spec as a commit has it. If that fails, it uses the commit's CRDs instead.
func (l Loader) fromCommit(ref string) (*Baseline, error) {
	files, err := gitref.Open(l.Project.Dir, ref)
	if err != nil {
		return nil, err
	}
	if l.Project.API.FromCRDs {
		return l.plainFromCommit(ref, files)
	}
	old, err := l.loadAt(files)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("at %s: %w", ref, err)
	}
	if err == nil && !old.Failed() {
		// The Go types that the old spec imports were read as they are today, which would hide a change in them.
		// So their schemas come from the commit's CRDs, where it has those.
		baseline := baselineOf(old, old.CRDs, committedCRDs(old, files))
		l.checkImports(ref, baseline, files)
		if old.Path != l.Project.Path {
			baseline.Note = fmt.Sprintf("%s does not exist at %s: comparing with %s there", l.Project.Path, ref, old.Path)
		}
		baseline.earlier = sync.OnceValue(func() []*openapi.CRD { return l.storedBefore(old, files) })
		return baseline, nil
	}
	// Another spec may share the directory, and its kinds have not been removed.
	committed := slices.DeleteFunc(committedCRDs(l.Project, files), func(crd *openapi.CRD) bool {
		return !l.hasGroupOf(crd) || old == nil && successor(crd, l.Project.CRDs) == nil
	})
	baseline := &Baseline{CRDs: committed}
	switch {
	case old != nil:
		l.reportInvalid(ref, old, len(committed) > 0)
	case len(committed) > 0:
		baseline.Note = fmt.Sprintf("%s does not exist at %s: comparing with the CRDs in %s there",
			l.Project.Path, ref, l.Project.API.Output.CRDDirectory())
	default:
		baseline.Note = fmt.Sprintf("%s does not exist at %s, so nothing can break", l.Project.Path, ref)
	}
	return baseline, nil
}

// loadAt loads the spec as a commit has it: at its path or, if it has moved since, where the commit has a spec
// that is gone now and has one of its groups.
func (l Loader) loadAt(files *gitref.Files) (*compile.Project, error) {
	options := compile.Options{Files: files, WithoutModule: true, Progress: l.Progress}
	old, err := compile.Load(l.Project.Path, options)
	if !errors.Is(err, fs.ErrNotExist) {
		return old, err
	}
	for _, path := range files.Gone() {
		mayBeRenamed := filepath.Dir(path) == l.Project.Dir && manifest.IsManifestFile(path)
		if !mayBeRenamed && filepath.Base(path) != filepath.Base(l.Project.Path) {
			continue
		}
		moved, err := compile.Load(path, options)
		if err == nil && slices.ContainsFunc(moved.CRDs, func(crd *model.CRD) bool { return l.hasGroupOf(crd.CRD) }) {
			return moved, nil
		}
	}
	return nil, err
}

// storedBefore returns the CRDs of the commits up to the baseline that touched a line with `storage`.
func (l Loader) storedBefore(old *compile.Project, files *gitref.Files) []*openapi.CRD {
	var crds []*openapi.CRD
	for _, earlier := range files.Changing("storage", slices.Collect(maps.Keys(old.Sources))) {
		if p, err := l.loadAt(earlier); err == nil {
			for _, crd := range p.CRDs {
				crds = append(crds, crd.CRD)
			}
		}
	}
	return crds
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

// committedCRDs returns the CRDs that a commit has in a project's first plain set. It skips unusable files.
func committedCRDs(p *compile.Project, files input.FS) []*openapi.CRD {
	sets := p.API.Output.Sets
	i := slices.IndexFunc(sets, func(set model.CRDSet) bool { return set.Helm == nil })
	if i < 0 || p.API.FromCRDs {
		return nil
	}
	paths := []string{filepath.Join(p.Dir, filepath.FromSlash(sets[i].Path))}
	if !sets[i].OneFile {
		paths, _ = input.Glob(files, filepath.Join(p.Dir, sets[i].Directory()), "*") // The pattern is well formed.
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
	return normalized(decodeCRDs(found, reader.Diags))
}

// restoreImports returns a copy of the schema of node, with the imported types in it as they are in committed.
func restoreImports(schema, committed *openapi.Schema, node *model.Schema, isRoot bool) *openapi.Schema {
	if schema == nil || committed == nil || node == nil {
		return schema
	}
	if isImported(node) {
		return restoreImport(schema, committed, node)
	}
	restored := schema.Clone()
	restored.Items = restoreImports(schema.Items, committed.Items, node.Element(), false)
	restored.AdditionalProperties = restoreImports(schema.AdditionalProperties, committed.AdditionalProperties,
		node.Element(), false)
	restored.Properties = maps.Clone(schema.Properties)
	for _, p := range node.Properties() {
		fresh, was := schema.Property(p.Name), committed.Property(p.Name)
		switch {
		case fresh == nil || was == nil || isRoot && p.Name == "metadata":
		case slices.ContainsFunc(p.Via, func(embedded *model.Field) bool { return isImported(embedded.Schema) }):
			restored.Properties[p.Name] = was
		default:
			restored.Properties[p.Name] = restoreImports(fresh, was, p.Schema, false)
		}
	}
	return restored
}

// restoreImport returns the committed schema of an imported type, with the keywords that the spec adds to it.
func restoreImport(schema, committed *openapi.Schema, node *model.Schema) *openapi.Schema {
	restored := committed.Clone()
	for ; node != nil; node = node.Base {
		for keyword := range node.Keywords {
			_ = restored.SetKeyword(keyword, schema.Keyword(keyword)) // The value comes from a schema, so it fits.
		}
		if len(node.Rules) > 0 {
			restored.Rules = schema.Rules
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

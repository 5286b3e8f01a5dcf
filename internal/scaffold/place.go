package scaffold

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/scaffold/yamledit"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// place returns the document of a version that is to state a kind or a type, and hands it the text that the removed
// version had for that. isWhole is set if the version no longer inherits any of the declaration.
func (r *remover) place(version *versionText, section, name string, isWhole bool) (*document, error) {
	stating := version.stating(section, name)
	from := r.sourcesOf(version, section, name, isWhole)
	d := cmp.Or(stating, version.documents[0])
	if len(from) == 0 {
		return d, nil
	}
	// A version that was spread over files hands that layout on, unless the next one has a layout of its own.
	if isWhole && (stating == nil || !version.isSpread) && r.versions[r.Version].isSpread {
		successor, err := r.successor(from[0], version)
		if err != nil {
			return nil, err
		}
		d = cmp.Or(successor, d)
	}
	if stating != nil && stating != d {
		d.Node.Ensure(section).Set(name, stating.Node.Get(section, name))
		d.Borrow(stating.Document, section, name)
		stating.undeclare(section, name)
	}
	for _, source := range from {
		if source != d {
			d.Borrow(source.Document, section, name)
		}
		if r.Kind == "" {
			d.inherit(source, declarationSettings...)
		}
	}
	return d, nil
}

// undeclare deletes a kind or a type with its comments, and its section if nothing else is in that.
func (d *document) undeclare(section, name string) {
	d.DropComments(section, name)
	if d.Node.Get(section).Delete(name); len(d.Node.Get(section).Pairs) == 0 {
		d.Node.Delete(section)
	}
}

// sourcesOf returns the documents whose text for a declaration a version has to take over.
func (r *remover) sourcesOf(version *versionText, section, name string, isWhole bool) []*document {
	var sources []*document
	removed := r.versions[r.Version]
	if r.Kind != "" && name != r.Kind || !version.extendedRemoved {
		return nil
	}
	for base := removed; base != nil && (base == removed || isWhole); base = r.versions[base.base] {
		if d := base.stating(section, name); d != nil {
			sources = append(sources, d)
		}
	}
	return sources
}

// successor returns the document of a version that takes the place of a removed file, or nil if none can.
// It stands in a file of the same name, with the version's name in place of the removed one's.
func (r *remover) successor(from *document, version *versionText) (*document, error) {
	relative, err := filepath.Rel(r.project.Dir, from.file.Path)
	if err != nil {
		return nil, err
	}
	name := regexp.MustCompile(`(^|[^a-z0-9])` + r.Version + `([^a-z0-9])`)
	path := filepath.Join(r.project.Dir, name.ReplaceAllString(relative, "${1}"+version.name+"${2}"))
	if i := slices.IndexFunc(version.documents, func(d *document) bool { return d.file.Path == path }); i >= 0 {
		return version.documents[i], nil
	}
	_, err = r.disk.Stat(path)
	if exists := err == nil; len(from.file.Documents) > 1 || from.Node != nil || exists && path != from.file.Path {
		return nil, nil
	}
	d := from
	if path != from.file.Path {
		opened, err := r.open(from.file.Path, path)
		if err != nil {
			return nil, err
		}
		d = opened[0]
		r.renamed = append(r.renamed, [2]string{from.file.Path, path})
	}
	for _, key := range versionKeys {
		d.DropComments(key)
	}
	d.Node = yamldoc.FromJSON(map[string]any{"group": r.Group, "version": version.name})
	version.documents = append(version.documents, d)
	return d, nil
}

// updateIncludes takes the patterns that matched only removed files out of each `include`, and adds the new files.
func (r *remover) updateIncludes() {
	// An included file comes after the one that includes it, and goes if its `include` was all that it had.
	for _, d := range slices.Backward(r.documents) {
		include := d.Node.Get("include")
		if include.IsNull() {
			continue
		}
		relative := func(path string) string {
			name, _ := filepath.Rel(filepath.Dir(d.file.Path), path) // Both paths start from the root file's.
			return name
		}
		matches := func(pattern *yamldoc.Node, path string) bool {
			matched, _ := filepath.Match(filepath.Clean(pattern.Text), relative(path)) // The spec has loaded.
			return matched
		}
		var patterns []*yamldoc.Node
		for _, pattern := range include.Items {
			matched := slices.DeleteFunc(slices.Clone(r.files), func(f *yamledit.File) bool {
				return !matches(pattern, f.Path)
			})
			if len(matched) == 0 || len(slices.DeleteFunc(matched, isEmptied)) > 0 {
				patterns = append(patterns, pattern)
			}
			for _, paths := range r.renamed {
				hasNew := func(other *yamldoc.Node) bool { return matches(other, paths[1]) }
				if matches(pattern, paths[0]) && !slices.ContainsFunc(slices.Concat(include.Items, patterns), hasNew) {
					name := input.EscapePattern(filepath.ToSlash(relative(paths[1])))
					patterns = append(patterns, yamldoc.FromJSON(name))
				}
			}
		}
		if len(patterns) == 0 && len(include.Items) > 0 {
			d.Node.Delete("include")
		}
		if include.Items = patterns; len(d.Node.Pairs) == 0 {
			d.Node = nil
		}
	}
}

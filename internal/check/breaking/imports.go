package breaking

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/compile/typereader"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/util/gomod"
)

var importNotCompared = diag.Define(diag.AreaBreaking, "import-not-compared",
	"An imported Go package has changed, and the git ref has no CRD to show its old types.",
	"kindsmith reads Go types only as they are today, so it takes their old schemas from the committed CRDs. "+
		"Commit a set of CRDs that is not a Helm template, or review the change yourself and waive this.")

// checkImports reports each changed Go package whose types no committed CRD has. Passing would be a guess.
func (l Loader) checkImports(ref string, baseline *Baseline, files input.FS) {
	imported, seen := map[string]bool{}, map[*model.Schema]bool{}
	for _, definition := range baseline.project.CRDs {
		if findSameKind(baseline.committed, definition.CRD) != nil {
			continue
		}
		for _, kind := range definition.Resource.Versions {
			kind.Type.Schema.Reach(seen, func(s *model.Schema) {
				if s.Type != nil && s.Type.Package.External && !typereader.InCatalog(s.Type.Package.ImportPath) {
					imported[s.Type.Package.ImportPath] = true
				}
			})
		}
	}
	// The project has loaded, so its go.mod can be read.
	module, _ := gomod.Find(l.Project.Dir)
	for _, importPath := range slices.Sorted(maps.Keys(imported)) {
		if module != nil && hasChanged(module, importPath, files) {
			l.Project.Diags.Errorf(specStart(l.Project), importNotCompared,
				"%s has changed since %s, which has no committed CRD to compare its types with", importPath, ref).
				WithHint("commit the generated CRDs, or review the change and waive this")
		}
	}
}

// hasChanged reports whether a commit has other source for a package of the module, or another version of a dependency.
func hasChanged(module *gomod.Module, importPath string, commit input.FS) bool {
	version, _ := module.Version(importPath)
	if rest, isOwn := strings.CutPrefix(importPath+"/", module.Path+"/"); isOwn && version == "" {
		dir := filepath.Join(module.Dir, filepath.FromSlash(rest))
		return !maps.Equal(goSource(commit, dir), goSource(input.Disk{}, dir))
	}
	name := filepath.Join(module.Dir, "go.mod")
	text, _ := commit.ReadFile(name) // A file that is missing requires nothing.
	old, _ := gomod.Parse(name, text)
	oldVersion, _ := old.Version(importPath)
	return oldVersion != version
}

// goSource returns the files of a package by their names, without its tests.
func goSource(files input.FS, dir string) map[string]string {
	source := map[string]string{}
	paths, _ := input.Glob(files, dir, "*.go") // The pattern is well formed.
	for _, path := range paths {
		if text, err := files.ReadFile(path); err == nil && !strings.HasSuffix(path, "_test.go") {
			// Git may check a file out with other line ends than it stores.
			source[filepath.Base(path)] = strings.ReplaceAll(string(text), "\r\n", "\n")
		}
	}
	return source
}

package gofile

import (
	"go/parser"
	"maps"
	"path"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/usercode"
)

// RenderBesideUserCode is Render for packages that the user may have added files to. Imports avoid the user's
// names, and any other clash is an error at the position that posOf gives for the package's directory.
func (t *Templates) RenderBesideUserCode(
	specDir string, jobs []Job, posOf func(dir string) diag.Pos, diags *diag.List,
) []output.File {
	generated := map[string]bool{}
	for _, job := range jobs {
		generated[job.Path()] = true
	}
	users := map[string]*usercode.Package{}
	jobs = slices.Clone(jobs)
	for i, job := range jobs {
		dir := path.Clean(job.Package.Dir)
		if users[dir] == nil {
			users[dir] = usercode.Read(specDir, job.Package, func(name string) bool { return generated[path.Join(dir, name)] })
		}
		jobs[i].Reserved = slices.AppendSeq(slices.Clip(job.Reserved), maps.Keys(users[dir].Declared))
	}
	files := t.Render(jobs, diags)
	for _, dir := range slices.Sorted(maps.Keys(users)) {
		if users[dir].IsEmpty() {
			continue
		}
		for _, clash := range users[dir].Clashes(scopeOf(files, users[dir].Location)) {
			diags.Errorf(posOf(dir), diag.NameClash, "%s", clash).WithHint("rename or remove yours")
		}
	}
	return files
}

// scopeOf returns the names in those of the rendered files that belong to a package.
func scopeOf(files []output.File, pkg model.Location) *usercode.Scope {
	scope := usercode.NewScope()
	for _, file := range files {
		if path.Dir(file.Path) != path.Clean(pkg.Dir) || path.Ext(file.Path) != ".go" {
			continue
		}
		// Rendering has reported what does not parse.
		syntax, err := parser.ParseFile(scope.Files, file.Path, file.Content, 0)
		if err == nil && syntax.Name.Name == pkg.Name {
			scope.Add(syntax)
		}
	}
	return scope
}

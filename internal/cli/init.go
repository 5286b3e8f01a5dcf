package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold"
)

// Target names the group, version and kind for Init and Add.
type Target = scaffold.Target

// Init starts a project in dir and generates from its spec. If that fails, it takes back what it wrote.
// It finishes the work of a run that was killed.
// module, if set, is the path for a new go.mod.
func (s *Session) Init(dir string, target Target, module string) error {
	specPath := filepath.Join(dir, DefaultSpec)
	start, err := scaffold.NewStart(specPath, target, module)
	if err != nil {
		return err
	}
	if len(start.Files) == 0 && s.isGenerated(specPath) {
		return scaffold.ExistsError(specPath)
	}
	undo, err := start.Create(dir)
	if err != nil {
		return err
	}
	if err := s.Generate(specPath, false); err != nil {
		undo()
		return err
	}
	var created, next []string
	for _, file := range start.Files {
		created = append(created, filepath.Join(dir, file.Path))
	}
	if filepath.Clean(dir) != "." {
		next = append(next, "cd "+dir)
	}
	if start.GoGet != "" {
		next = append(next, "go get "+start.GoGet)
	}
	next = append(next, "go mod tidy", "go generate ./...   # after each change to "+DefaultSpec, "go test ./...")
	if created != nil {
		s.summaryf("created %s", strings.Join(created, ", "))
	}
	s.summaryf("\nNext:\n  %s", strings.Join(next, "\n  "))
	return nil
}

// isGenerated reports whether the disk has every file of a spec.
func (s *Session) isGenerated(specPath string) bool {
	p, err := s.load(specPath)
	if err != nil || p.Failed() {
		return true
	}
	plan, err := output.Compare(render.Target(p, render.Files(p, render.Options{})), p.Diags)
	return err != nil || !slices.ContainsFunc(plan.Changes, func(c output.Change) bool { return c.Action == output.Create })
}

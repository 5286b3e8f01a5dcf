package cli

import (
	"path/filepath"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/scaffold"
)

// Target names the group, version and kind for Init and Add.
type Target = scaffold.Target

// Init starts a project in dir and generates from its spec. If that fails, it takes back what it wrote.
// module, if set, is the path for a new go.mod.
func (s *Session) Init(dir string, target Target, module string) error {
	specPath := filepath.Join(dir, DefaultSpec)
	start, err := scaffold.NewStart(specPath, target, module)
	if err != nil {
		return err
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
	s.summaryf("created %s\n\nNext:\n  %s", strings.Join(created, ", "), strings.Join(next, "\n  "))
	return nil
}

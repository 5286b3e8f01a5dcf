package cli

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold"
)

func (s *Session) initCommand() *cobra.Command {
	var (
		target scaffold.Target
		module string
	)
	command := &cobra.Command{
		Use:   "init [DIR] --group GROUP --version VERSION --kind KIND",
		Short: "Start a spec, and generate from it",
		Long: `Start a spec with one kind, and generate its Go package and CRD. init also writes
a go:generate directive, and the JSON Schema that gives editors completion.
It never overwrites a file. DIR is the current directory by default.`,
		Example: `  # In a Go module
  kindsmith init --group database.example.com --version v1 --kind MySQL

  # In a new directory, with a new go.mod
  kindsmith init operator --module example.com/operator \
    --group database.example.com --version v1alpha1 --kind MySQL`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeDirectory,
		RunE: func(_ *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			return s.initProject(dir, target, module)
		},
	}
	flags := command.Flags()
	flags.StringVar(&target.Group, "group", "", "the API `GROUP`, a domain such as database.example.com")
	flags.StringVar(&target.Version, "version", "", "the first `VERSION`, such as v1alpha1")
	flags.StringVar(&target.Kind, "kind", "", "the first `KIND`, such as MySQL")
	flags.StringVar(&module, "module", "", "also start a go.mod with this module `PATH`")
	for _, name := range []string{"group", "version", "kind"} {
		_ = command.MarkFlagRequired(name) // This fails only for a flag that does not exist.
	}
	for name, words := range map[string][]string{
		"group": nil, "version": {"v1alpha1", "v1beta1", "v1"}, "kind": nil, "module": nil,
	} {
		completeFlag(command, name, func() []string { return words })
	}
	return command
}

// initProject starts a project in dir and generates from its spec. If that fails, it takes back what it wrote.
// It finishes the work of a run that was killed.
// module, if set, is the path for a new go.mod.
func (s *Session) initProject(dir string, target scaffold.Target, module string) error {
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
	isMissing := func(c output.Change) bool { return c.Action == output.Create }
	return err != nil || !slices.ContainsFunc(plan.Changes, isMissing)
}

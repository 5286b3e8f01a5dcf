package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newInit(session *cli.Session) *cobra.Command {
	var (
		target cli.Target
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
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(_ *cobra.Command, args []string) error {
			dir := "."
			if len(args) > 0 {
				dir = args[0]
			}
			return session.Init(dir, target, module)
		},
	}
	flags := command.Flags()
	flags.StringVar(&target.Group, "group", "", "the API `GROUP`, a domain such as database.example.com")
	flags.StringVar(&target.Version, "version", "", "the first `VERSION`, such as v1alpha1")
	flags.StringVar(&target.Kind, "kind", "", "the first `KIND`, such as MySQL")
	flags.StringVar(&module, "module", "", "also start a go.mod with this module `PATH`")
	// These fail only for a flag that does not exist.
	for _, name := range []string{"group", "version", "kind"} {
		_ = command.MarkFlagRequired(name)
	}
	for _, name := range []string{"group", "kind", "module"} {
		_ = command.RegisterFlagCompletionFunc(name, cobra.NoFileCompletions)
	}
	_ = command.RegisterFlagCompletionFunc("version",
		cobra.FixedCompletions([]string{"v1alpha1", "v1beta1", "v1"}, cobra.ShellCompDirectiveNoFileComp))
	return command
}

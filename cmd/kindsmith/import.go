package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

// importers lists the subcommands of import. Each is wired in a file of its own.
var importers = []func(*cli.Session, *cli.ImportTarget) *cobra.Command{
	newImportCRD,
	newImportGo,
}

func newImport(session *cli.Session) *cobra.Command {
	command := &cobra.Command{
		Use:   "import",
		Short: "Write a spec from existing CRDs or Go packages",
		Example: `  kindsmith import crd config/crd/bases
  kindsmith import go ./api/...`,
		// Without a function to run, cobra would answer a misspelt subcommand with the help and status 0.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	var target cli.ImportTarget
	command.PersistentFlags().StringVarP(&target.Spec, "output", "o", cli.DefaultSpec, "the spec file to write")
	command.PersistentFlags().BoolVar(&target.Force, "force", false, "replace the spec if it exists")
	for _, importer := range importers {
		command.AddCommand(importer(session, &target))
	}
	return command
}

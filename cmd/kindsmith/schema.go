package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newSchema(session *cli.Session) *cobra.Command {
	var file string
	var tests bool
	command := &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a spec, for editors",
		Long: `Print the JSON Schema of a spec. It gives completion, hover text and checks as you type
in any editor that runs yaml-language-server. Save it beside the spec, again after
an upgrade, and make this the first line of each YAML document in the spec:

  # yaml-language-server: $schema=kindsmith.schema.json`,
		Example:           "  kindsmith schema -o kindsmith.schema.json",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			if tests {
				return session.TestsSchema(file)
			}
			return session.Schema(file)
		},
	}
	command.Flags().StringVarP(&file, "output", "o", "", "write to `FILE` instead of standard output")
	command.Flags().BoolVar(&tests, "tests", false, "print the schema of a file of API tests instead")
	return command
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/generator/tool"
)

func newSchema(session *tool.Session) *cobra.Command {
	var file string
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
		RunE:              func(*cobra.Command, []string) error { return session.Schema(file) },
	}
	command.Flags().StringVarP(&file, "output", "o", "", "write to `FILE` instead of standard output")
	return command
}

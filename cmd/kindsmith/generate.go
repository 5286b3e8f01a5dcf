package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newGenerate(session *cli.Session) *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "generate [SPEC]",
		Short: "Write the Go packages and CRDs of a spec",
		Long: `Write the Go packages and CRDs of a spec, kindsmith.yaml by default.

Only files that differ are written, and files that the spec no longer generates
are removed. If the spec has an error, nothing changes.`,
		Example: `  kindsmith generate
  kindsmith generate apis/billing.yaml --dry-run`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec,
		RunE: func(_ *cobra.Command, args []string) error {
			return session.Generate(specArgument(args), dryRun)
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list what would change, and write nothing")
	return command
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newEject(session *cli.Session) *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use:   "eject [SPEC]",
		Short: "Write the files as your own, for controller-gen to take over",
		Long: `Write the files one last time, without the line that marks them as generated.
They are yours from then on, and the spec can no longer change them.

controller-gen builds the same CRDs from the markers in the Go types. What no marker
can say is listed, and written as a kustomize patch beside the CRDs.
` + "`kindsmith import go` is the way back.",
		Example:           "  kindsmith eject --dry-run\n  kindsmith eject",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec,
		RunE:              func(_ *cobra.Command, args []string) error { return session.Eject(specArgument(args), dryRun) },
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list the files and what no marker can say, and write nothing")
	return command
}

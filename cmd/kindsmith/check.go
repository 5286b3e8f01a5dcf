package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newCheck(session *cli.Session) *cobra.Command {
	var against baselineFlag
	command := &cobra.Command{
		Use:   "check [SPEC]",
		Short: "Fail if the generated files are not up to date",
		Long: `Compare the generated files with what the spec gives, and write nothing.

Files that are changed, missing or stale are shown as a unified diff. The resources
that the spec lists under check.resources are validated. With --against, the same report has
the findings of "breaking" and "lint" too.`,
		Example: `  kindsmith check
  kindsmith check --against origin/main --format github`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec,
		RunE: func(_ *cobra.Command, args []string) error {
			return session.Check(specArgument(args), string(against))
		},
	}
	command.Flags().Var(&against, "against",
		"also lint, and report breaking changes since this git ref, spec or directory of CRDs")
	return command
}

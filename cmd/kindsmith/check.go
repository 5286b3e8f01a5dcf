package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/generator/tool"
)

func newCheck(session *tool.Session) *cobra.Command {
	return &cobra.Command{
		Use:   "check [SPEC]",
		Short: "Fail if the generated files are not up to date",
		Long: `Compare the generated files with what the spec gives, and write nothing.

Files that are changed, missing or stale are shown as a unified diff.`,
		Example: `  kindsmith check
  kindsmith check --format github`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec,
		RunE: func(_ *cobra.Command, args []string) error {
			return session.Check(specArgument(args))
		},
	}
}

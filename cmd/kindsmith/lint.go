package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newLint(session *cli.Session) *cobra.Command {
	return &cobra.Command{
		Use:   "lint [SPEC]",
		Short: "Check the spec against the Kubernetes API conventions",
		Long: `Check the spec against the Kubernetes API conventions.

Findings are warnings, which fail the run only with --strict. In the spec, "check: {enable: [all]}"
adds the rules that are off by default, and "waive: [CODE]" accepts a finding.`,
		Example: `  kindsmith lint
  kindsmith lint --strict --format github`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec,
		RunE: func(_ *cobra.Command, args []string) error {
			return session.Lint(specArgument(args))
		},
	}
}

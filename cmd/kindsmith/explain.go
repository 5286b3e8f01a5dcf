package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newExplain(session *cli.Session) *cobra.Command {
	return &cobra.Command{
		Use:   "explain [CODE]",
		Short: "Say what a diagnostic means and how to fix it",
		Long: "Say what a diagnostic means and how to fix it. Its code is the word in brackets\n" +
			"at its end. Without a code, list them all.",
		Example: `  kindsmith explain cel-cost
  kindsmith explain`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return cli.Codes(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return session.ListCodes()
			}
			return session.Explain(args[0])
		},
	}
}

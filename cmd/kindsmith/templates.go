package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newTemplates(session *cli.Session) *cobra.Command {
	return &cobra.Command{
		Use:   "templates DIR",
		Short: "Copy the built-in templates, to override them",
		Long: `Copy the built-in templates into a directory. A file that is already there stays as it is.

With "output: {templates: DIR}" in the spec, a file in the directory replaces the template
of its name, and a {{define}} replaces one block. A template in DIR/package or DIR/kind
adds a file to each package or for each kind.`,
		Example: "  kindsmith templates hack/templates",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(_ *cobra.Command, args []string) error { return session.Templates(args[0]) },
	}
}

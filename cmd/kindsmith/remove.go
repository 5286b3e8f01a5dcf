package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newRemove(session *cli.Session) *cobra.Command {
	var (
		target   cli.Target
		specPath string
	)
	command := &cobra.Command{
		Use:   "remove --version VERSION [--group GROUP] [--kind KIND]",
		Short: "Take a version or a kind out of a spec",
		Long: `Take a version, or one kind of it, out of a spec. The versions that extended it
are rewritten so that they stay as they were, with your comments, and the moves on
both sides of it are joined. The storage version is refused.

On a live cluster, first follow "Retire a version" in docs/how-to/versions.md.`,
		Example: `  # A version
  kindsmith remove --version v1alpha1

  # One kind of it
  kindsmith remove --version v1alpha1 --kind Backup`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return session.Remove(specPath, target) },
	}
	addTargetFlags(command, &target, &specPath, "the `VERSION` to remove, or the one that loses the kind", "the `KIND` to remove")
	return command
}

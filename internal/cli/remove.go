package cli

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/scaffold"
)

func (s *Session) removeCommand() *cobra.Command {
	edit := specEdit{
		plan: scaffold.Remove, verb: "removed", next: "Run `kindsmith generate`.",
		versionHelp: "the `VERSION` to remove, or the one that loses the kind", kindHelp: "the `KIND` to remove",
	}
	return s.editCommand(edit, &cobra.Command{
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
	})
}

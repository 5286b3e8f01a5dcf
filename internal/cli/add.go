package cli

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/scaffold"
)

func (s *Session) addCommand() *cobra.Command {
	edit := specEdit{
		plan: scaffold.Add, verb: "added", next: "Edit it, then run `kindsmith generate`.",
		versionHelp: "a new `VERSION`, or the one that gets the kind", kindHelp: "the `KIND` to add",
	}
	return s.editCommand(edit, &cobra.Command{
		Use:   "add --group GROUP --version VERSION [--kind KIND]",
		Short: "Add a kind or a version to a spec",
		Long: `Add a kind, a version or both to a spec. A new version extends the group's latest,
and each kind stays stored in the version that it was stored in.

Your lines and comments stay as they are; where one has to change, add says so.
Nothing is written unless the spec still loads.`,
		Example: `  # A new kind
  kindsmith add --group database.example.com --version v1 --kind Backup

  # A new version
  kindsmith add --group database.example.com --version v2`,
	})
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newAdd(session *cli.Session) *cobra.Command {
	var (
		target   cli.Target
		specPath string
	)
	command := &cobra.Command{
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
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return session.Add(specPath, target) },
	}
	addTargetFlags(command, &target, &specPath, "a new `VERSION`, or the one that gets the kind", "the `KIND` to add")
	return command
}

// addTargetFlags gives a command the flags that name a spec and a part of it.
func addTargetFlags(command *cobra.Command, target *cli.Target, specPath *string, version, kind string) {
	flags := command.Flags()
	flags.StringVar(&target.Group, "group", "", "the API `GROUP`; may be left out if the spec has only one")
	flags.StringVar(&target.Version, "version", "", version)
	flags.StringVar(&target.Kind, "kind", "", kind)
	flags.StringVar(specPath, "spec", cli.DefaultSpec, "the root `FILE` of the spec")
	// These fail only for a flag that does not exist.
	_ = command.MarkFlagRequired("version")
	_ = command.MarkFlagFilename("spec", "yaml", "yml", "json")
	for name, key := range map[string]string{"group": "group", "version": "version", "kind": "kinds"} {
		_ = command.RegisterFlagCompletionFunc(name,
			func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
				return cli.Declared(*specPath, key), cobra.ShellCompDirectiveNoFileComp
			})
	}
}

package cli

import "github.com/spf13/cobra"

func (s *Session) importCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "import",
		Short: "Write a spec from existing CRDs or Go packages",
		Example: `  kindsmith import crd config/crd/bases
  kindsmith import go ./api/...`,
		// Without a function to run, cobra would answer a misspelt subcommand with the help and status 0.
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	var target ImportTarget
	command.PersistentFlags().StringVarP(&target.Spec, "output", "o", DefaultSpec, "the spec file to write")
	command.PersistentFlags().BoolVar(&target.Force, "force", false, "replace the spec if it exists")
	command.AddCommand(s.importCRDCommand(&target), s.importGoCommand(&target))
	return command
}

// ImportTarget says where an import writes its spec.
type ImportTarget struct {
	Spec string
	// Force allows files to be replaced.
	Force bool
}

// generateCommand returns the words of the command that generates from a spec.
func generateCommand(spec string) []string {
	if spec == DefaultSpec {
		return []string{"kindsmith", "generate"}
	}
	return []string{"kindsmith", "generate", spec}
}

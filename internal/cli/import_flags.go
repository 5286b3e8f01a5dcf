package cli

import (
	"github.com/spf13/cobra"
)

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

func (s *Session) importCRDCommand(target *ImportTarget) *cobra.Command {
	var adopt bool
	command := &cobra.Command{
		Use:   "crd PATH...",
		Short: "Write a spec from CRDs",
		Long: `Write a spec from the CRDs in files, directories and standard input (-). Other objects are skipped.

The spec is written only if it generates CRDs equal to the input.`,
		Example: `  kindsmith import crd config/crd/bases
  kubectl get crd mysqls.database.example.com -o yaml | kindsmith import crd -
  helm template --include-crds ./chart | kindsmith import crd - -o api/kindsmith.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return s.ImportCRD(args, *target, adopt) },
	}
	command.Flags().BoolVar(&adopt, "adopt-kubernetes-types", false,
		"also use Kubernetes types where the CRDs have another release of them, and list what that changes")
	return command
}

func (s *Session) importGoCommand(target *ImportTarget) *cobra.Command {
	command := &cobra.Command{
		Use:   "go PACKAGE...",
		Short: "Write a spec from kubebuilder-style Go packages",
		Long: `Write a spec that generates the same Go API and the same CRDs as kubebuilder-style packages.

It finds the repository's CRDs and licence notice, and tries the migration on a copy first.
It deletes nothing. It lists the files that the generated ones replace, and copies the
hand-written code in them to *.go.keep files for you to rename.`,
		Example: `  kindsmith import go ./api/...
  kindsmith import go sigs.k8s.io/cluster-api/api/core/... -o capi/kindsmith.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, patterns []string) error { return s.ImportGo(patterns, *target) },
	}
	flags := command.Flags()
	flags.StringVar(&target.CRDs, "crd", "", "the `PATHS` of the CRDs to keep up to date, with commas between them; default: those that it finds")
	flags.StringVar(&target.Header, "header", "", "the `FILE` with the licence notice; default: the notice of the old files")
	flags.BoolVar(&target.SkipTrial, "skip-trial", false, "do not try the migration on a copy of the module")
	return command
}

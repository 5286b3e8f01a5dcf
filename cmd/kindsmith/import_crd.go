package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newImportCRD(session *cli.Session, target *cli.ImportTarget) *cobra.Command {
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
		RunE: func(_ *cobra.Command, args []string) error { return session.ImportCRD(args, *target, adopt) },
	}
	command.Flags().BoolVar(&adopt, "adopt-kubernetes-types", false,
		"also use Kubernetes types where the CRDs have another release of them, and list what that changes")
	return command
}

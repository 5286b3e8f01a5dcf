package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newImportGo(session *cli.Session, target *cli.ImportTarget) *cobra.Command {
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
		RunE: func(_ *cobra.Command, patterns []string) error { return session.ImportGo(patterns, *target) },
	}
	flags := command.Flags()
	flags.StringVar(&target.CRDs, "crd", "", "the `PATHS` of the CRDs to keep up to date, with commas between them; default: those that it finds")
	flags.StringVar(&target.Header, "header", "", "the `FILE` with the licence notice; default: the notice of the old files")
	flags.BoolVar(&target.SkipTrial, "skip-trial", false, "do not try the migration on a copy of the module")
	return command
}

package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/generator/tool"
)

func newImportGo(session *tool.Session, target *tool.ImportTarget) *cobra.Command {
	return &cobra.Command{
		Use:   "go PACKAGE...",
		Short: "Write a spec from kubebuilder-style Go packages",
		Long: `Write a spec that generates the same Go API and the same CRDs as kubebuilder-style packages.

It deletes nothing. It lists the files that the generated ones replace, and copies the
hand-written code in them to *.go.keep files for you to rename.`,
		Example: `  kindsmith import go ./api/...
  kindsmith import go sigs.k8s.io/cluster-api/api/core/... -o capi/kindsmith.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, patterns []string) error { return session.ImportGo(patterns, *target) },
	}
}

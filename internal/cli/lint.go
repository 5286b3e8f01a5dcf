package cli

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/check/lint"
	"github.com/kindsmith/kindsmith/internal/diag"
)

func (s *Session) lintCommand() *cobra.Command {
	return withSpecArgument(s.lint, &cobra.Command{
		Use:   "lint [SPEC]",
		Short: "Check the spec against the Kubernetes API conventions",
		Long: `Check the spec against the Kubernetes API conventions.

Findings are warnings, which fail the run only with --strict. In the spec, "check: {enable: [all]}"
adds the rules that are off by default, and "waive: [CODE]" accepts a finding.`,
		Example: `  kindsmith lint
  kindsmith lint --strict --format github`,
	})
}

// lint checks a spec against the Kubernetes API conventions.
func (s *Session) lint(specPath string) error {
	p, err := s.loadToRead(specPath)
	if err != nil {
		return err
	}
	if p.Failed() {
		return s.reportCheck(p, "")
	}
	lint.Run(p)
	return s.reportCheck(p, "no findings", diag.AreaLint)
}

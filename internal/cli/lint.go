package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/check/lint"
	"github.com/kindsmith/kindsmith/internal/diag"
)

func (s *Session) lintCommand() *cobra.Command {
	var against baselineFlag
	run := func(specPath string) error { return s.lint(specPath, string(against)) }
	command := withSpecArgument(run, &cobra.Command{
		Use:   "lint [SPEC]",
		Short: "Check the spec against the Kubernetes API conventions",
		Long: `Check the spec against the Kubernetes API conventions.

Findings are warnings, which fail the run only with --strict. In the spec, "check: {enable: [all]}"
adds the rules that are off by default, and "waive: [CODE]" accepts a finding.`,
		Example: `  kindsmith lint
  kindsmith lint --strict --format github
  kindsmith lint --crd config/crd/bases --against origin/main`,
	})
	command.Flags().Var(&against, "against", "for plain CRDs, report only what is new since this git ref or these CRDs")
	s.addInputFlags(command, true)
	return command
}

// lint checks a spec against the Kubernetes API conventions.
func (s *Session) lint(specPath, against string) error {
	p, err := s.loadToRead(specPath)
	if err != nil {
		return err
	}
	if !p.CanBeChecked() {
		return s.reportCheck(p, "")
	}
	if against != "" {
		if !p.API.FromCRDs {
			return errors.New("--against is for plain CRDs; in a spec, accept a finding with `waive`")
		}
		baseline, err := s.baseline(p, against)
		if err != nil {
			return err
		}
		knowWarnings(p, baseline)
	}
	lint.Run(p)
	return s.reportCheck(p, "no findings", diag.AreaLint)
}

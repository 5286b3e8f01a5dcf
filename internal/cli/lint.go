package cli

import (
	"github.com/kindsmith/kindsmith/internal/check/lint"
	"github.com/kindsmith/kindsmith/internal/diag"
)

// Lint checks a spec against the Kubernetes API conventions.
func (s *Session) Lint(specPath string) error {
	p, err := s.loadToRead(specPath)
	if err != nil {
		return err
	}
	if p.Failed() {
		return s.reportWithSummary(p, p.Report(), "")
	}
	lint.Run(p)
	return s.reportWithSummary(p, p.Report(diag.AreaLint), "no findings")
}

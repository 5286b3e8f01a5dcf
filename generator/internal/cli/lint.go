package cli

import (
	"github.com/kindsmith/kindsmith/generator/internal/check/lint"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
)

// Lint holds a spec to the Kubernetes API conventions.
func (s *Session) Lint(specPath string) error {
	p, err := s.loadToRead(specPath)
	if err != nil {
		return err
	}
	if p.Failed() {
		return s.conclude(p, p.Report(), "")
	}
	lint.Run(p)
	return s.conclude(p, p.Report(diag.AreaLint), "no findings")
}

package cli

import (
	"errors"

	"github.com/kindsmith/kindsmith/internal/check/breaking"
	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
)

// Breaking reports the incompatible changes since a git ref, another spec or a set of CRDs.
func (s *Session) Breaking(specPath, against string) error {
	p, err := s.loadToRead(specPath)
	if err == nil && !p.Failed() {
		_, err = s.gated(p)
	}
	if err != nil {
		return err
	}
	if p.Failed() {
		return s.reportWithSummary(p, p.Report(), "")
	}
	baseline, err := s.baseline(p, against)
	if err != nil {
		return err
	}
	if baseline.Empty() {
		return s.reportWithSummary(p, p.Report(), "nothing to compare with")
	}
	breaking.Compare(baseline, p, s.Gates.names())
	return s.reportWithSummary(p, p.Report(diag.AreaBreaking), "no breaking changes since "+against)
}

// baseline loads what a project without errors is compared with, and tells the user what that leaves out.
func (s *Session) baseline(p *compile.Project, against string) (*breaking.Baseline, error) {
	announce, done := s.progress()
	baseline, err := breaking.Loader{Project: p, Stdin: s.Stdin, Progress: announce}.Load(against)
	done()
	if err == nil && baseline.Note != "" {
		s.summaryf("note: %s", baseline.Note)
	}
	return baseline, err
}

// reportWithSummary reports what was found and sums it up: with a count, or with allClear if there is nothing.
func (s *Session) reportWithSummary(p *compile.Project, found []diag.Diagnostic, allClear string) error {
	err := s.report(found)
	if err != nil && !errors.Is(err, ErrFindings) {
		return err
	}
	summary := allClear
	if len(found) > 0 {
		summary = countBySeverity(found)
	}
	s.summaryf("%s: %s", p.Path, summary)
	return err
}

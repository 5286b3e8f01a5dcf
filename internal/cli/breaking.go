package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/check/breaking"
	"github.com/kindsmith/kindsmith/internal/check/lint"
	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
)

func (s *Session) breakingCommand() *cobra.Command {
	var against baselineFlag
	run := func(specPath string) error { return s.Breaking(specPath, string(against)) }
	command := withSpecArgument(run, &cobra.Command{
		Use:   "breaking [SPEC] --against REF",
		Short: "Report the changes that break the API's users",
		Long: `Report the changes to the CRDs and the Go packages that break their users.

REF is a git ref, another spec, or CRDs in a file, a directory or standard input (-).
The work tree is not touched. A break in an alpha version is a warning if its kind
also serves a later stage. "waive: [CODE]" in the spec accepts a finding.`,
		Example: `  kindsmith breaking --against origin/main
  kindsmith breaking --against ../release-1.2/kindsmith.yaml
  kubectl get crd -o yaml | kindsmith breaking --against -
  helm template chart | kindsmith breaking --crd - --against old/`,
	})
	command.Flags().Var(&against, "against", "the git ref, spec or CRDs to compare with")
	// This fails only for a flag that does not exist.
	_ = command.MarkFlagRequired("against")
	s.addGatesFlag(command)
	s.addInputFlags(command, true)
	return command
}

// baselineFlag is the value of --against. It refuses to be empty, so that an unset variable in CI cannot switch the
// check off.
type baselineFlag string

func (b *baselineFlag) Set(value string) error {
	if value == "" {
		return errors.New("name a git ref, a spec or a directory of CRDs")
	}
	*b = baselineFlag(value)
	return nil
}

func (*baselineFlag) Type() string { return "REF" }

func (b *baselineFlag) String() string { return string(*b) }

// Breaking reports the incompatible changes since a git ref, another spec or a set of CRDs.
func (s *Session) Breaking(specPath, against string) error {
	p, err := s.loadToRead(specPath)
	if err == nil && !p.Failed() {
		_, err = s.gated(p)
	}
	if err != nil {
		return err
	}
	if !p.CanBeChecked() {
		return s.reportCheck(p, "")
	}
	baseline, err := s.baseline(p, against)
	if err != nil {
		return err
	}
	knowWarnings(p, baseline)
	if baseline.Empty() {
		return s.reportCheck(p, "nothing to compare with")
	}
	breaking.Compare(baseline, p, s.gates)
	return s.reportCheck(p, "no breaking changes since "+against, diag.AreaBreaking)
}

// knowWarnings keeps the warnings and lint findings that plain CRDs had in their baseline out of the report.
func knowWarnings(p *compile.Project, baseline *breaking.Baseline) {
	if baseline.Compile != nil {
		old := baseline.Compile()
		lint.Run(old)
		p.Know(old)
	}
}

// baseline loads what a project is compared with, and tells the user what that leaves out.
func (s *Session) baseline(p *compile.Project, against string) (*breaking.Baseline, error) {
	announce, done := s.progress()
	baseline, err := breaking.Loader{Project: p, Stdin: s.Stdin, Progress: announce}.Load(against)
	done()
	if err == nil && baseline.Note != "" {
		s.summaryf("note: %s", baseline.Note)
	}
	return baseline, err
}

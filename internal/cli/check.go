package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
)

func (s *Session) checkCommand() *cobra.Command {
	var against baselineFlag
	run := func(specPath string) error { return s.check(specPath, string(against)) }
	command := withSpecArgument(run, &cobra.Command{
		Use:   "check [SPEC]",
		Short: "Fail if the generated files are not up to date",
		Long: `Compare the generated files with what the spec gives, and write nothing.

Files that are changed, missing or stale are shown as a unified diff. The resources
that the spec lists under check.resources are validated. With --against, the same report has
the findings of "breaking" and "lint" too.

With --crd, it checks that each CRD installs. With --against, it then reports only the warnings that are new.`,
		Example: `  kindsmith check
  kindsmith check --against origin/main --format github
  kindsmith check --crd config/crd/bases --kubernetes 1.30 --against origin/main`,
	})
	command.Flags().Var(&against, "against",
		"also lint, and report breaking changes since this git ref, spec or directory of CRDs")
	s.addInputFlags(command, true)
	return command
}

// check compares a spec's files with the disk and validates its resources, and changes nothing.
// Unless against is empty, it also looks for breaking changes and lints.
func (s *Session) check(specPath, against string) error {
	p, err := s.load(specPath)
	if err != nil {
		return err
	}
	checks, err := s.checkAPI(p, against)
	if err != nil {
		return err
	}
	var plan *output.Plan
	if s.crds == nil {
		if plan, err = s.checkDrift(p); err != nil {
			return err
		}
	}
	p.Diags.Merge(&checks.diags)
	found := p.Report(append(checks.ran, diag.AreaSamples)...)
	return s.reportWithSummary(found, p.Path+": "+checkSummary(plan, checks.passed, found))
}

func checkSummary(plan *output.Plan, passed []string, found []diag.Diagnostic) string {
	switch {
	case len(found) == 0 && (plan == nil || plan.Unchanged == 0):
		return strings.Join(passed, ", ")
	case len(found) == 0:
		return strings.Join(append([]string{summarize(plan, true)}, passed...), ", ")
	case plan != nil && len(plan.Changes) > 0:
		return countBySeverity(found) + "; `kindsmith generate` fixes " + count(len(plan.Changes), "file")
	}
	return countBySeverity(found)
}

var driftMessages = map[output.Action]string{
	output.Create: "this file is missing",
	output.Update: "this file differs from what the spec generates",
	output.Remove: "this file is no longer generated",
}

// checkDrift adds an error to p.Diags for each file that is changed, missing or stale, and shows its diff.
// There is no plan if the spec has errors.
func (s *Session) checkDrift(p *compile.Project) (*output.Plan, error) {
	files := render.Files(p, render.Options{})
	if p.Failed() {
		return nil, nil
	}
	plan, err := output.Compare(render.Target(p, files), p.Diags)
	if err != nil {
		return nil, err
	}
	for _, change := range plan.Changes {
		pos := diag.Pos{File: change.Location, Line: change.FirstLine(), Column: 1}
		d := p.Diags.Errorf(pos, diag.Drift, "%s", driftMessages[change.Action])
		if s.printsRecords() {
			d.WithHint("run `kindsmith generate`\n%s", s.diffHint(change.Diff()))
		} else if _, err := io.WriteString(s.Stdout, paintDiff(change.Diff(), s.ColourStdout)); err != nil {
			return nil, err
		}
	}
	for _, location := range plan.Doubtful {
		p.Diags.Errorf(diag.Pos{File: location, Line: 1, Column: 1}, diag.Drift, doubtfulMessage).WithHint(doubtfulHint)
	}
	return plan, nil
}

// diffHint cuts a diff short for GitHub, which shows an annotation inside a pull request.
func (s *Session) diffHint(diff string) string {
	const annotationLines = 50
	lines := strings.Split(strings.TrimSuffix(diff, "\n"), "\n")
	if s.Format == GitHub && len(lines) > annotationLines {
		lines = append(lines[:annotationLines], "... and "+count(len(lines)-annotationLines, "more line"))
	}
	return strings.Join(lines, "\n")
}

var diffColours = map[byte]string{'-': "\x1b[31m", '+': "\x1b[32m", '@': "\x1b[36m"}

func paintDiff(diff string, colour bool) string {
	if !colour {
		return diff
	}
	var out strings.Builder
	for line := range strings.Lines(diff) {
		if start := diffColours[line[0]]; start != "" {
			line = start + strings.TrimSuffix(line, "\n") + "\x1b[0m\n"
		}
		out.WriteString(line)
	}
	return out.String()
}

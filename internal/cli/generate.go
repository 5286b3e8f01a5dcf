package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
)

func (s *Session) generateCommand() *cobra.Command {
	var dryRun bool
	run := func(specPath string) error { return s.Generate(specPath, dryRun) }
	command := withSpecArgument(run, &cobra.Command{
		Use:   "generate [SPEC]",
		Short: "Write the Go packages and CRDs of a spec",
		Long: `Write the Go packages and CRDs of a spec, kindsmith.yaml by default.

Only files that differ are written, and files that the spec no longer generates
are removed. If the spec has an error, nothing changes.`,
		Example: `  kindsmith generate
  kindsmith generate apis/billing.yaml --dry-run`,
	})
	command.Flags().BoolVar(&dryRun, "dry-run", false, "list what would change, and write nothing")
	return command
}

// Generate writes a spec's files and removes its stale ones. With dryRun, it only lists what would change.
func (s *Session) Generate(specPath string, dryRun bool) error {
	p, err := s.load(specPath)
	if err != nil {
		return err
	}
	var target output.Target
	if files := render.Files(p, render.Options{}); !p.Failed() {
		target = render.Target(p, files)
	}
	return s.write(p, target, dryRun)
}

// write puts a project's files on the disk, unless it has findings that fail the run, and reports.
func (s *Session) write(p *compile.Project, target output.Target, dryRun bool) error {
	act := output.Write
	if dryRun {
		act = output.Compare
	}
	var plan *output.Plan
	if !s.fails(p.Report(diag.AreaSamples)) {
		var err error
		if plan, err = act(target, p.Diags); err != nil {
			return err
		}
	}
	found := p.Report(diag.AreaSamples)
	if err := s.report(found); err != nil {
		if errors.Is(err, ErrFindings) {
			s.summaryf("%s: %s; nothing was written", p.Path, countBySeverity(found))
		}
		return err
	}
	summary := summarize(plan, dryRun)
	if len(found) > 0 {
		summary += "; " + countBySeverity(found)
	}
	if dryRun {
		if err := s.list(plan.Changes); err != nil {
			return err
		}
	}
	for _, change := range plan.Changes {
		if change.Action == output.Remove && !dryRun {
			s.summaryf("removed %s", change.Location)
		}
	}
	for _, location := range plan.Kept {
		s.summaryf("kept %s: it says that it is generated, but %s does not list it", location, output.RecordPath(p.Path))
	}
	for _, location := range plan.Doubtful {
		s.summaryf("kept %s: %s; %s", location, doubtfulMessage, doubtfulHint)
	}
	s.summaryf("%s: %s", p.Path, summary)
	return nil
}

// What to say about a file in output.Plan.Doubtful.
const (
	doubtfulMessage = "this file says that it is generated, but the spec does not generate it"
	doubtfulHint    = "delete the file, or if it is yours, the line that says so; then run `kindsmith generate`"
)

// list prints one change on a line.
func (s *Session) list(changes []output.Change) error {
	for _, change := range changes {
		if _, err := fmt.Fprintln(s.prose(), change.Action, change.Location); err != nil {
			return err
		}
	}
	return nil
}

// summarize says what a plan does: "2 files written, 1 removed, 5 unchanged".
func summarize(plan *output.Plan, dryRun bool) string {
	if len(plan.Changes) == 0 {
		return count(plan.Unchanged, "file") + " up to date"
	}
	removed := 0
	for _, change := range plan.Changes {
		if change.Action == output.Remove {
			removed++
		}
	}
	writing, removing := "written", "removed"
	if dryRun {
		writing, removing = "to write", "to remove"
	}
	parts := []string{count(len(plan.Changes)-removed, "file") + " " + writing}
	if removed > 0 {
		parts = append(parts, fmt.Sprint(removed, " ", removing))
	}
	if plan.Unchanged > 0 {
		parts = append(parts, fmt.Sprint(plan.Unchanged, " unchanged"))
	}
	return strings.Join(parts, ", ")
}

package cli

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/check/apitest"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
)

func (s *Session) testCommand() *cobra.Command {
	var opts TestOptions
	command := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run table tests of what the API accepts, refuses and stores, offline",
		Long: `Run table tests of what the API accepts, refuses and stores, with the API server's own code.
PATH is a file, a directory, or - for standard input. Without one, it runs those under check.tests in the spec.`,
		Example: `  kindsmith test
  kindsmith test --run storage tests/mysql.yaml
  kindsmith test --coverage --strict
  kindsmith test --suggest > suggested.yaml
  kindsmith test --crd config/crd/bases tests`,
		RunE: func(_ *cobra.Command, args []string) error {
			opts.Paths = args
			return s.Test(opts)
		},
	}
	flags := command.Flags()
	flags.StringVar(&opts.Spec, "spec", DefaultSpec, "the spec that declares the kinds")
	flags.StringVar(&opts.Run, "run", "", "run only the tests whose names match this `REGEXP`")
	flags.BoolVar(&opts.Coverage, "coverage", false, "warn of each constraint and move that no test has seen at work")
	flags.BoolVar(&opts.Suggest, "suggest", false, "print tests for the constraints and moves that --coverage lists")
	s.addGatesFlag(command)
	s.addInputFlags(command, false)
	return command
}

// TestOptions says what Test runs.
type TestOptions struct {
	Spec string
	// Paths are files, directories or "-". Without any, they are those of check.tests.
	Paths []string
	// Run is a regular expression that picks tests by name.
	Run string
	// Coverage warns of the constraints that no test has seen refuse a value, and Suggest prints tests for them.
	Coverage, Suggest bool
}

// Test runs API tests.
func (s *Session) Test(opts TestOptions) error {
	picks, err := regexp.Compile(opts.Run)
	if err != nil {
		return fmt.Errorf("--run: %w", err)
	}
	if opts.Suggest && s.printsRecords() {
		return fmt.Errorf("--suggest and --format %s both need standard output", s.Format)
	}
	p, crds, err := s.loadGated(opts.Spec)
	if err != nil {
		return err
	}
	if p.Failed() {
		return s.report(p.Report())
	}
	// The spec's warnings are for other commands to show.
	var diags diag.List
	if len(opts.Paths) == 0 {
		opts.Paths = existingPaths(p, p.API.Check.Tests, &diags)
	}
	all, err := apitest.Read(manifest.Reader{Stdin: s.Stdin, Sources: p.Sources, Diags: &diags}, opts.Paths)
	if err != nil {
		return err
	}
	tests := slices.DeleteFunc(slices.Clone(all), func(test apitest.Test) bool { return !picks.MatchString(test.Name) })
	switch {
	case diags.Errors() > 0:
		return s.report(p.Sources.Quote(diags.Sorted()))
	case len(tests) == 0 && len(all) > 0:
		return fmt.Errorf("no tests match --run %q", opts.Run)
	case len(tests) == 0 && !opts.Suggest && s.crds != nil:
		return errors.New("found no tests: name their files; `kindsmith test --suggest` writes some")
	case len(tests) == 0 && !opts.Suggest:
		return fmt.Errorf("found no tests: name their files, or list them under check.tests in %s; "+
			"`kindsmith test --suggest` writes some", p.Path)
	}
	runner := apitest.NewRunner(p, crds)
	failed := runner.Run(tests, &diags)
	summary := fmt.Sprintf("%d passed, %d failed", len(tests)-failed, failed)
	if opts.Coverage || opts.Suggest {
		uncovered, total := runner.Uncovered()
		summary += fmt.Sprintf("; %d of %s covered", total-len(uncovered), count(total, "constraint"))
		if opts.Suggest {
			text, unsolved := runner.Suggest(uncovered)
			if _, err := s.Stdout.Write(text); err != nil {
				return err
			}
			summary += fmt.Sprintf("; suggested tests for %d more", len(uncovered)-len(unsolved))
			uncovered = unsolved
		}
		apitest.Report(uncovered, opts.Suggest, &diags)
	}
	return s.reportWithSummary(p.Sources.Quote(slices.DeleteFunc(diags.Sorted(), p.Waives)), summary)
}

package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/check/resources"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/manifest"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

func (s *Session) validateCommand() *cobra.Command {
	var opts ValidateOptions
	command := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Validate custom resources as the API server would, offline",
		Long: `Validate custom resources as the API server would, offline.

FILE is a file, a directory, or - for standard input. Objects of groups that are not in the spec are skipped.`,
		Example: `  kindsmith validate config/samples
  kustomize build overlays/prod | kindsmith validate -
  kubectl get mysqls -A -o yaml | kindsmith validate --old - deploy/
  kindsmith validate --print db.yaml
  kindsmith validate --crd config/crd/bases config/samples`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			opts.Paths = args
			return s.Validate(opts)
		},
	}
	flags := command.Flags()
	flags.StringVar(&opts.Spec, "spec", DefaultSpec, "the spec that declares the kinds")
	flags.StringArrayVar(&opts.Old, "old", nil,
		"a file or directory of stored objects; one with the same kind and name is validated as their update")
	flags.BoolVar(&opts.Status, "status", false, "also validate status, as a write to the status subresource")
	flags.BoolVar(&opts.Print, "print", false, "print each valid object as the server would store it")
	s.addGatesFlag(command)
	s.addInputFlags(command, false)
	return command
}

// ValidateOptions says what Validate validates.
type ValidateOptions struct {
	Spec string
	// Paths and Old are files, directories or "-". Old has the stored objects that those in Paths replace.
	Paths, Old []string
	// Status also validates status, which a kind with the status subresource otherwise ignores.
	Status bool
	// Print writes each accepted object to Stdout as the server would store it.
	Print bool
}

// Validate validates custom resources as the API server would.
func (s *Session) Validate(opts ValidateOptions) error {
	if opts.Print && s.printsRecords() {
		return fmt.Errorf("--print and --format %s both need standard output", s.Format)
	}
	if slices.Contains(opts.Paths, "-") && slices.Contains(opts.Old, "-") {
		return errors.New("standard input can hold the objects or the old ones, not both")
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
	reader := manifest.Reader{Stdin: s.Stdin, Sources: diag.Sources{}, Diags: &diags}
	batch := resources.Batch{Status: opts.Status}
	if batch.Old, err = reader.Read(opts.Old...); err != nil {
		return err
	}
	if batch.Objects, err = reader.Read(opts.Paths...); err != nil {
		return err
	}
	outcome := resources.Validate(resources.Kinds(p.API, crds), batch, &diags)
	if len(outcome.Stored) == 0 && diags.Errors() == 0 {
		diags.Errorf(diag.Pos{}, resources.NotValidated, "found no object of the API's groups")
	}
	if opts.Print {
		for _, object := range outcome.Stored {
			if _, err := fmt.Fprintf(s.Stdout, "---\n%s", yamldoc.Marshal(object)); err != nil {
				return err
			}
		}
	}
	found := reader.Sources.Quote(slices.DeleteFunc(diags.Sorted(), p.Waives))
	return s.reportWithSummary(found, describeOutcome(outcome, found))
}

func describeOutcome(outcome resources.Outcome, found []diag.Diagnostic) string {
	text := fmt.Sprintf("%d valid, %d invalid", len(outcome.Stored), outcome.Refused)
	if outcome.Updates > 0 {
		text += fmt.Sprintf(" (%s)", count(outcome.Updates, "update"))
	}
	if outcome.Skipped > 0 {
		text += fmt.Sprintf(", %d of other groups skipped", outcome.Skipped)
	}
	if len(found) > 0 {
		text += "; " + countBySeverity(found)
	}
	return text
}

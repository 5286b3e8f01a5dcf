package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newBreaking(session *cli.Session) *cobra.Command {
	var against baselineFlag
	command := &cobra.Command{
		Use:   "breaking [SPEC] --against REF",
		Short: "Report the changes that break the API's users",
		Long: `Report the changes to the CRDs and the Go packages that break their users.

REF is a git ref, another spec, or CRDs in a file, a directory or standard input (-).
The work tree is not touched. Breaks in alpha versions are warnings, and "waive: [CODE]"
in the spec accepts a finding.`,
		Example: `  kindsmith breaking --against origin/main
  kindsmith breaking --against ../release-1.2/kindsmith.yaml
  kubectl get crd -o yaml | kindsmith breaking --against -`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec,
		RunE: func(_ *cobra.Command, args []string) error {
			return session.Breaking(specArgument(args), string(against))
		},
	}
	command.Flags().Var(&against, "against", "the git ref, spec or CRDs to compare with")
	// This fails only for a flag that does not exist.
	_ = command.MarkFlagRequired("against")
	addGatesFlag(command, session)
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

package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newTest(session *cli.Session) *cobra.Command {
	var opts cli.TestOptions
	command := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run table tests of what the API accepts, refuses and stores, offline",
		Long: `Run table tests of what the API accepts, refuses and stores, with the API server's own code.
PATH is a file, a directory, or - for standard input. Without one, it runs those under check.tests in the spec.`,
		Example: `  kindsmith test
  kindsmith test --run storage tests/mysql.yaml
  kindsmith test --coverage --strict
  kindsmith test --suggest > suggested.yaml`,
		RunE: func(_ *cobra.Command, args []string) error {
			opts.Paths = args
			return session.Test(opts)
		},
	}
	flags := command.Flags()
	flags.StringVar(&opts.Spec, "spec", cli.DefaultSpec, "the spec that declares the kinds")
	flags.StringVar(&opts.Run, "run", "", "run only the tests whose names match this `REGEXP`")
	flags.BoolVar(&opts.Coverage, "coverage", false, "warn of each constraint that no test has seen refuse a value")
	flags.BoolVar(&opts.Suggest, "suggest", false, "print tests for the constraints that no test has seen refuse a value")
	addGatesFlag(command, session)
	return command
}

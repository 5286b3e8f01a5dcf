package main

import (
	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

func newValidate(session *cli.Session) *cobra.Command {
	var opts cli.ValidateOptions
	command := &cobra.Command{
		Use:   "validate FILE...",
		Short: "Validate custom resources as the API server would, offline",
		Long: `Validate custom resources as the API server would, offline.

FILE is a file, a directory, or - for standard input. Objects of groups that are not in the spec are skipped.`,
		Example: `  kindsmith validate config/samples
  kustomize build overlays/prod | kindsmith validate -
  kubectl get mysqls -A -o yaml | kindsmith validate --old - deploy/
  kindsmith validate --print db.yaml`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			opts.Paths = args
			return session.Validate(opts)
		},
	}
	flags := command.Flags()
	flags.StringVar(&opts.Spec, "spec", cli.DefaultSpec, "the spec that declares the kinds")
	flags.StringArrayVar(&opts.Old, "old", nil,
		"a file or directory of stored objects; one with the same kind and name is validated as their update")
	flags.BoolVar(&opts.Status, "status", false, "also validate status, as a write to the status subresource")
	flags.BoolVar(&opts.Print, "print", false, "print each valid object as the server would store it")
	addGatesFlag(command, session)
	return command
}

func addGatesFlag(command *cobra.Command, session *cli.Session) {
	command.Flags().Var(&session.Gates, "gates",
		"the gates that are on, or \"\" for none (default: as in the spec's sets of CRDs)")
}

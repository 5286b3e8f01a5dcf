package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/cli"
)

// commands lists the subcommands. Each is wired in a file of its own.
var commands = []func(*cli.Session) *cobra.Command{
	newInit,
	newAdd,
	newRemove,
	newGenerate,
	newCheck,
	newCompletion,
	newEject,
	newTemplates,
	newExplain,
	newSchema,
	newVersion,
	newImport,
	newValidate,
	newTest,
	newBreaking,
	newLint,
}

func newRoot(session *cli.Session) *cobra.Command {
	root := &cobra.Command{
		Use:   "kindsmith",
		Short: "Turn a YAML spec into Kubernetes API packages and CRDs",
		Long: `kindsmith turns a YAML spec into Kubernetes API packages and CRDs.

Exit status: 0 if all is well, 1 if there are findings, 2 for wrong usage or an I/O failure.`,
		Example: `  kindsmith init --group database.example.com --version v1 --kind MySQL
  kindsmith generate
  kindsmith check --against origin/main`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("kindsmith {{.Version}}\n")
	root.SetIn(session.Stdin)
	root.SetOut(session.Stdout)
	root.SetErr(session.Stderr)
	root.PersistentFlags().Var(&session.Format, "format", "how to print diagnostics: text, json or github")
	root.PersistentFlags().BoolVar(&session.Strict, "strict", false, "fail on warnings too")
	// This fails only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(cli.Formats, cobra.ShellCompDirectiveNoFileComp))
	for _, command := range commands {
		root.AddCommand(command(session))
	}
	return root
}

// execute runs a command line. An error from before the command's own work is wrong usage, and points at the help.
func execute(session *cli.Session, args []string) error {
	root, started := newRoot(session), false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		// cobra checks these only after this hook.
		if err := command.ValidateRequiredFlags(); err != nil {
			return err
		}
		err := command.ValidateFlagGroups()
		started = err == nil
		return err
	}
	root.SetArgs(args)
	command, err := root.ExecuteC()
	if err != nil && !started {
		return fmt.Errorf("%w\nRun '%s --help' for usage", err, command.CommandPath())
	}
	return err
}

// specArgument returns the spec that a command with an optional SPEC argument is to read.
func specArgument(args []string) string {
	if len(args) == 0 {
		return cli.DefaultSpec
	}
	return args[0]
}

// completeSpec completes an optional SPEC argument.
func completeSpec(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	return []string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt
}

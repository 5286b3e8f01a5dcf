package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// The exit statuses, besides 0.
const (
	exitFindings = 1
	exitFailure  = 2
)

// Main runs a command line on the streams of the process, and returns the exit status.
func Main(args []string) int {
	s := &Session{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Format: Text,
		Colour: takesColour(os.Stderr), ColourStdout: takesColour(os.Stdout),
	}
	switch err := s.execute(args); {
	case errors.Is(err, ErrFindings):
		return exitFindings
	case err != nil:
		fmt.Fprintln(s.Stderr, "kindsmith:", err)
		return exitFailure
	}
	return 0
}

func takesColour(stream *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(stream.Fd()))
}

// Command returns the root command, with all the others below it.
func (s *Session) Command() *cobra.Command {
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
	root.SetIn(s.Stdin)
	root.SetOut(s.Stdout)
	root.SetErr(s.Stderr)
	root.PersistentFlags().Var(&s.Format, "format", "how to print diagnostics: text, json or github")
	root.PersistentFlags().BoolVar(&s.Strict, "strict", false, "fail on warnings too")
	completeFlag(root, "format", func() []string { return formats })
	root.AddCommand(
		s.initCommand(), s.addCommand(), s.removeCommand(), s.importCommand(), s.generateCommand(), s.ejectCommand(),
		s.checkCommand(), s.validateCommand(), s.testCommand(), s.breakingCommand(), s.lintCommand(),
		s.templatesCommand(), s.schemaCommand(), s.explainCommand(), s.completionCommand(), s.versionCommand(),
	)
	return root
}

// execute runs a command line. An error from before the command's own work is wrong usage, and points at the help.
func (s *Session) execute(args []string) error {
	root, started := s.Command(), false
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

// withSpecArgument makes a command take one optional SPEC argument, and pass it to run.
func withSpecArgument(run func(specPath string) error, command *cobra.Command) *cobra.Command {
	command.Args = cobra.MaximumNArgs(1)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return run(DefaultSpec)
		}
		return run(args[0])
	}
	command.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return specExtensions, cobra.ShellCompDirectiveFilterFileExt
	}
	return command
}

var (
	specExtensions    = []string{"yaml", "yml", "json"}
	completeDirectory = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
)

// completeFlag makes the shell offer some words for a flag's value, and no files.
func completeFlag(command *cobra.Command, name string, words func() []string) {
	complete := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return words(), cobra.ShellCompDirectiveNoFileComp
	}
	_ = command.RegisterFlagCompletionFunc(name, complete) // This fails only for a flag that does not exist.
}

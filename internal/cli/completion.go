package cli

import (
	"github.com/spf13/cobra"
)

// completionCommand replaces cobra's own command, which has no examples and takes an unknown shell without an error.
func (s *Session) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the completion script for bash, zsh, fish or powershell",
		Long: `Print the completion script for bash, zsh, fish or powershell. It completes commands,
flags, diagnostic codes, and the groups, versions and kinds of your spec.
Put the line for your shell in its start-up file. Bash needs bash-completion.`,
		Example: `  source <(kindsmith completion bash)
  source <(kindsmith completion zsh)
  kindsmith completion fish | source
  kindsmith completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			switch root := command.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(s.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(s.Stdout)
			case "fish":
				return root.GenFishCompletion(s.Stdout, true)
			default:
				return root.GenPowerShellCompletionWithDesc(s.Stdout)
			}
		},
	}
}

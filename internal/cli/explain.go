package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/diag"
)

func (s *Session) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [CODE]",
		Short: "Say what a diagnostic means and how to fix it",
		Long: "Say what a diagnostic means and how to fix it. Its code is the word in brackets\n" +
			"at its end. Without a code, list them all.",
		Example: `  kindsmith explain cel-cost
  kindsmith explain`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return codeCompletions(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return s.listCodes()
			}
			return s.explain(args[0])
		},
	}
}

// areas has the heading of each area's codes, in the order in which they are listed.
var areas = []struct {
	area    diag.Area
	heading string
}{
	{diag.AreaError, "Errors, which cannot be waived"},
	{diag.AreaWarning, "Warnings"},
	{diag.AreaSamples, "Warnings about output.samples"},
	{diag.AreaResources, "Warnings from `kindsmith validate`"},
	{diag.AreaImport, "Warnings from `kindsmith import`"},
	{diag.AreaLint, "Conventions, from `kindsmith lint`"},
	{diag.AreaBreaking, "Incompatible changes, from `kindsmith breaking`"},
}

// explain prints what a diagnostic's code means. The code may still have the brackets that it was printed with.
func (s *Session) explain(code string) error {
	explanation, known := diag.Explain(diag.Code(strings.Trim(code, "[]")))
	if !known {
		if match := diag.Closest(code, diag.Codes()); match != "" {
			return fmt.Errorf("unknown code %q: did you mean %q?", code, match)
		}
		return fmt.Errorf("unknown code %q: `kindsmith explain` lists them all", code)
	}
	text := wrap(string(explanation.Code)+": "+explanation.Summary) + "\n" + wrap(explanation.Detail)
	if explanation.Area.Waivable() {
		place := "at its place in the spec, or at the top for the whole spec"
		if explanation.Area == diag.AreaResources {
			place = "at the top of the spec"
		}
		text += "\n" + wrap("To accept it, put this "+place+":")
		text += fmt.Sprintf("\n  waive: {%s: the reason}\n", explanation.Code)
	}
	_, err := io.WriteString(s.Stdout, text)
	return err
}

// listCodes prints every code with its summary.
func (s *Session) listCodes() error {
	width := 0
	for _, code := range diag.Codes() {
		width = max(width, len(code))
	}
	var out strings.Builder
	for _, area := range areas {
		out.WriteString(area.heading + ":\n")
		for _, code := range diag.Codes() {
			if explanation, _ := diag.Explain(diag.Code(code)); explanation.Area == area.area {
				fmt.Fprintf(&out, "  %-*s  %s\n", width, code, explanation.Summary)
			}
		}
		out.WriteString("\n")
	}
	_, err := io.WriteString(s.Stdout, out.String()+"`kindsmith explain CODE` says more.\n")
	return err
}

// codeCompletions lists every code with its summary after a tab, which is the form that shell completion takes.
func codeCompletions() []string {
	codes := diag.Codes()
	for i, code := range codes {
		explanation, _ := diag.Explain(diag.Code(code))
		codes[i] += "\t" + explanation.Summary
	}
	return codes
}

// wrap breaks each line of a text at spaces, to fit a terminal.
func wrap(text string) string {
	const width = 80
	var out strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > width {
			space := strings.LastIndexByte(line[:width+1], ' ')
			if space <= 0 {
				break
			}
			out.WriteString(line[:space] + "\n")
			line = line[space+1:]
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

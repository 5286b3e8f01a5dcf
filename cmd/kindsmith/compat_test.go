package main

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kindsmith/kindsmith/internal/cli"
	"github.com/kindsmith/kindsmith/internal/diag"
)

var record = flag.String("record", "", "store today's commands, flags and codes as those of the release with this name")

// TestReleasedCommands looks for the commands, flags and diagnostic codes of each earlier release.
func TestReleasedCommands(t *testing.T) {
	root := new(cli.Session).Command()
	root.InitDefaultHelpCmd()
	root.InitDefaultVersionFlag()
	now := commandLines(root)
	for _, code := range diag.Codes() {
		now = append(now, "kindsmith explain "+code+"\n")
	}
	if *record != "" {
		slices.Sort(now)
		if err := os.WriteFile("testdata/releases/"+*record+".txt", []byte(strings.Join(now, "")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	releases, err := filepath.Glob("testdata/releases/*.txt")
	if len(releases) == 0 {
		t.Fatalf("found no release: %v", err)
	}
	for _, release := range releases {
		text, err := os.ReadFile(release)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); !slices.Contains(now, line+"\n") {
				t.Errorf("%s has `%s`, which is gone", release, line)
			}
		}
	}
}

// commandLines returns a line for a command, for each form of each of its flags, and the same for its subcommands.
func commandLines(command *cobra.Command) []string {
	lines := []string{command.CommandPath() + "\n"}
	addFlag := func(f *pflag.Flag) {
		end := "\n"
		if f.NoOptDefVal == "" {
			end = " VALUE\n"
		}
		lines = append(lines, command.CommandPath()+" --"+f.Name+end)
		if f.Shorthand != "" {
			lines = append(lines, command.CommandPath()+" -"+f.Shorthand+end)
		}
	}
	command.LocalFlags().VisitAll(addFlag)
	command.InheritedFlags().VisitAll(addFlag)
	for _, child := range command.Commands() {
		lines = append(lines, commandLines(child)...)
	}
	return lines
}

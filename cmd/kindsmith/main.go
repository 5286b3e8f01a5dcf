// Command kindsmith turns a YAML spec into Kubernetes API packages and CRDs.
package main

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	_ "github.com/kindsmith/kindsmith/cmd/kindsmith/internal/ballast"
	"github.com/kindsmith/kindsmith/internal/cli"
)

// The exit statuses, besides 0.
const (
	exitFindings = 1
	exitFailure  = 2
)

func main() {
	session := &cli.Session{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Format: cli.Text,
		Colour: takesColour(os.Stderr), ColourStdout: takesColour(os.Stdout),
	}
	switch err := execute(session, os.Args[1:]); {
	case errors.Is(err, cli.ErrFindings):
		os.Exit(exitFindings)
	case err != nil:
		fmt.Fprintln(os.Stderr, "kindsmith:", err)
		os.Exit(exitFailure)
	}
}

func takesColour(stream *os.File) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(stream.Fd()))
}

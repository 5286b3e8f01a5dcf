// Package cli is kindsmith's commands. Each has a file with its flags, its help and what it does.
package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	k8srelease "github.com/kindsmith/kindsmith/internal/openapi/release"
)

// DefaultSpec is the spec that commands read when none is named.
const DefaultSpec = "kindsmith.yaml"

// ErrFindings means that a command ran and has reported what it found.
// Any other error is wrong usage or an I/O failure.
var ErrFindings = errors.New("there are findings")

// Format is the form in which diagnostics are printed.
type Format string

// The formats. Text goes to standard error, the others to standard output.
const (
	Text   Format = "text"
	JSON   Format = "json"
	GitHub Format = "github"
)

var formats = []string{string(Text), string(JSON), string(GitHub)}

// Set implements pflag.Value.
func (f *Format) Set(name string) error {
	if !slices.Contains(formats, name) {
		return errors.New("the formats are text, json and github")
	}
	*f = Format(name)
	return nil
}

// Type implements pflag.Value.
func (*Format) Type() string { return "format" }

func (f *Format) String() string { return string(*f) }

// Session is one run of one command: its streams, and the options that all commands share.
type Session struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Format         Format
	// Strict makes warnings fail the run.
	Strict bool
	// Colour is set if Stderr takes ANSI colours, and ColourStdout if Stdout does.
	Colour, ColourStdout bool

	// gates is nil unless --gates was given.
	gates []string
	// crds has the paths of --crd, and kubernetes is zero unless --kubernetes was given.
	crds       []string
	kubernetes k8srelease.Release
}

// report prints diagnostics, and returns ErrFindings if they fail the run.
// A command calls it once, also with none, because the JSON format is one array.
func (s *Session) report(diagnostics []diag.Diagnostic) error {
	var err error
	switch s.Format {
	case JSON:
		var text string
		if text, err = diag.JSON(diagnostics); err == nil {
			_, err = io.WriteString(s.Stdout, text)
		}
	case GitHub:
		_, err = io.WriteString(s.Stdout, diag.GitHub(diagnostics))
	default:
		_, err = io.WriteString(s.Stderr, diag.Text(diagnostics, s.Colour))
	}
	if err == nil && s.fails(diagnostics) {
		return ErrFindings
	}
	return err
}

// reportWithSummary is report followed by a line that sums up.
func (s *Session) reportWithSummary(diagnostics []diag.Diagnostic, summary string) error {
	err := s.report(diagnostics)
	if err == nil || errors.Is(err, ErrFindings) {
		s.summaryf("%s", summary)
	}
	return err
}

// reportCheck reports what the checks that ran found in a project. Its summary is their count, or else allClear.
func (s *Session) reportCheck(p *compile.Project, allClear string, ran ...diag.Area) error {
	found, summary := p.Report(ran...), allClear
	if len(found) > 0 {
		summary = countBySeverity(found)
	}
	return s.reportWithSummary(found, p.Path+": "+summary)
}

// fails reports whether diagnostics fail the run.
func (s *Session) fails(diagnostics []diag.Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d diag.Diagnostic) bool {
		return d.Severity == diag.Error || s.Strict && !d.IsAdvisory()
	})
}

// printsRecords reports whether the diagnostics take standard output, in a format for programs.
func (s *Session) printsRecords() bool { return s.Format == JSON || s.Format == GitHub }

// prose is where text for people goes: standard output, unless a machine format has taken it.
func (s *Session) prose() io.Writer {
	if s.printsRecords() {
		return s.Stderr
	}
	return s.Stdout
}

// summaryf prints a line for people. It goes to standard error, so that standard output stays fit for a pipe.
func (s *Session) summaryf(format string, args ...any) {
	fmt.Fprintf(s.Stderr, format+"\n", args...)
}

// countBySeverity counts diagnostics in words: "2 errors, 1 warning".
func countBySeverity(diagnostics []diag.Diagnostic) string {
	warnings := 0
	for _, d := range diagnostics {
		if d.Severity == diag.Warning {
			warnings++
		}
	}
	switch failures := len(diagnostics) - warnings; {
	case warnings == 0:
		return count(failures, "error")
	case failures == 0:
		return count(warnings, "warning")
	default:
		return count(failures, "error") + ", " + count(warnings, "warning")
	}
}

// count puts a number before a noun whose plural ends in s.
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// progressDelay is how long a step may take before the user is told what it is.
const progressDelay = time.Second

// progress returns a function that announces a step if it turns out slow, and one to call when the work is over.
func (s *Session) progress() (announce func(step string), done func()) {
	var (
		lock    sync.Mutex
		current int
	)
	next := func() int {
		lock.Lock()
		defer lock.Unlock()
		current++
		return current
	}
	announce = func(step string) {
		mine := next()
		time.AfterFunc(progressDelay, func() {
			lock.Lock()
			defer lock.Unlock()
			if current == mine {
				s.summaryf("%s ...", step)
			}
		})
	}
	return announce, func() { next() }
}

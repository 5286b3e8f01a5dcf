// Package tool gives cmd/kindsmith the commands of package cli, which Go's rule for internal packages hides from it.
// Programs that generate code use package generator.
package tool

import "github.com/kindsmith/kindsmith/generator/internal/cli"

// DefaultSpec is the spec that commands read when none is named.
const DefaultSpec = cli.DefaultSpec

// The formats of diagnostics. Text goes to standard error, the others to standard output.
const (
	Text   = cli.Text
	JSON   = cli.JSON
	GitHub = cli.GitHub
)

var (
	// ErrFindings means that a command ran and has reported what it found.
	ErrFindings = cli.ErrFindings
	// Formats lists the formats by name.
	Formats = cli.Formats
)

type (
	// Session is one run of one command. It has a method for each command.
	Session = cli.Session
	// Format is the form in which diagnostics are printed.
	Format = cli.Format
	// Target names a group, a version and a kind.
	Target = cli.Target
	// ImportTarget says where an import writes its spec.
	ImportTarget = cli.ImportTarget
	// ValidateOptions says what Session.Validate reads.
	ValidateOptions = cli.ValidateOptions
	// TestOptions says what Session.Test runs.
	TestOptions = cli.TestOptions
	// Gates are the gates that a command turns on.
	Gates = cli.Gates
)

// Codes lists every diagnostic code with its summary, for shell completion.
func Codes() []string { return cli.Codes() }

// Declared lists what a spec's documents state under group, version or kinds, for shell completion.
func Declared(specPath, key string) []string { return cli.Declared(specPath, key) }

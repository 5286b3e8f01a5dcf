// Package scaffold starts a spec, and adds kinds and versions to one or removes them. Package yamledit keeps the
// rest of the spec's text as it is.
package scaffold

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/scaffold/specschema"
	"github.com/kindsmith/kindsmith/internal/scaffold/yamledit"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Target names what to start or add.
type Target struct{ Group, Version, Kind string }

// String names the target in a message.
func (t Target) String() string { return strings.TrimSpace(t.Group + "/" + t.Version + " " + t.Kind) }

var kindName = regexp.MustCompile(`^[A-Z][A-Za-z0-9]*$`)

// check makes sure that the names are fit to stand in a spec. Loading that spec validates the rest.
func (t Target) check() error {
	var problems []error
	if validation.IsDNS1123Subdomain(t.Group) != nil {
		problems = append(problems,
			fmt.Errorf("--group %q is not a domain in lower case, such as database.example.com", t.Group))
	}
	if validation.IsDNS1035Label(t.Version) != nil {
		problems = append(problems,
			fmt.Errorf("--version %q is not a word in lower case, such as v1 or v1beta1", t.Version))
	}
	if t.Kind != "" && !kindName.MatchString(t.Kind) {
		problems = append(problems,
			fmt.Errorf("--kind %q is not a name of letters and digits that starts with a capital, such as MySQL",
				t.Kind))
	}
	return errors.Join(problems...)
}

//go:embed starter.tmpl
var starterText string

// starter is what starter.tmpl prints.
type starter struct {
	Target
	SchemaFile, Format     string
	Extends, Gate, Package string
	Storage, Unconverted   bool
}

const testsFile = "kindsmith.tests.yaml"

func (starter) TestsFile() string { return testsFile }

func (starter) TestsSchemaFile() string { return specschema.TestsFileName }

func (s starter) render(name string) string {
	templates := template.Must(template.New("").Funcs(template.FuncMap{"scalar": scalar}).Parse(starterText))
	var out strings.Builder
	if err := templates.ExecuteTemplate(&out, name, s); err != nil {
		panic(err) // The template is fixed, and its data cannot make it fail.
	}
	return strings.ReplaceAll(out.String(), "\r", "")
}

// parse returns what a template prints, as a document that is indented like a file.
func (s starter) parse(name string, like *yamledit.File) (*yamledit.Document, error) {
	file, err := yamledit.Parse(name, []byte(indent(s.render(name), 0, like.Step)))
	if err != nil {
		return nil, err
	}
	return file.Documents[0], nil
}

// Release is the target of a new spec.
func (starter) Release() release.Release { return release.Default }

// KindEntry is the kind as it stands under `kinds`, or "" if there is none.
func (s starter) KindEntry() string {
	if s.Kind == "" {
		return ""
	}
	return indent(s.render("kind"), starterStep, starterStep)
}

// scalar quotes text where YAML needs it, inside braces too.
func scalar(text string) string { return yamldoc.Quote(text, true) }

// starterStep is the indentation of one level in starter.tmpl.
const starterStep = 2

// indent moves starter text to a margin, and gives its levels another step.
func indent(text string, margin, step int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		if content != "\n" {
			out.WriteString(strings.Repeat(" ", margin+(len(line)-len(content))/starterStep*step))
		}
		out.WriteString(content)
	}
	return out.String()
}

// refusal says why a spec that is not on disk does not load. It leaves out the places, which nobody could look up.
func refusal(attempt string, loaded *compile.Project) error {
	lines := []string{"cannot " + attempt + ", so nothing was written:"}
	for _, d := range loaded.Diags.Sorted() {
		if d.Severity != diag.Error {
			continue
		}
		lines = append(lines, fmt.Sprintf("  %s [%s]", d.Message, d.Code))
		if d.Hint != "" {
			lines = append(lines, "    hint: "+d.Hint)
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

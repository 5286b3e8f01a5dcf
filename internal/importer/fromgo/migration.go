package fromgo

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kindsmith/kindsmith/internal/importer/specwrite"
	"github.com/kindsmith/kindsmith/internal/output"
)

// keepSuffix ends the name of a file of hand-written code until the script renames it, so that the go command ignores
// the file for that long.
const keepSuffix = ".keep"

// Kept is the hand-written code that was taken out of a file to delete. Path is the name that it has in the end.
type Kept struct {
	output.File
	// Names lists what it declares, with Type.Method for a method.
	Names []string
}

// Save writes the spec and the code to keep, or none of it. Without force, it replaces no file.
func (r *Result) Save(force bool) error {
	var files []output.File
	for _, kept := range r.Keep {
		files = append(files, output.File{Path: kept.Path + keepSuffix, Content: kept.Content})
		if err := specwrite.CheckFree(kept.Path+keepSuffix, force); err != nil {
			return err
		}
	}
	undo, err := output.ReplaceAll(files)
	if err != nil {
		return err
	}
	if err = specwrite.Save(r.Spec, force); err != nil {
		undo()
	}
	return err
}

// Script returns the steps that finish the migration, as a shell script for the user to read and then run.
// generate has the words of the command that it ends with.
func (r *Result) Script(generate []string) string {
	var out strings.Builder
	if len(r.Delete) > 0 {
		out.WriteString("# Delete the files that generated ones replace.\n")
	}
	for _, path := range r.Delete {
		fmt.Fprintf(&out, "rm %s\n", shellWord(path))
	}
	for _, kept := range r.Keep {
		fmt.Fprintf(&out, "# Keep %s.\n", strings.Join(kept.Names, ", "))
		fmt.Fprintf(&out, "mv %s %s\n", shellWord(kept.Path+keepSuffix), shellWord(kept.Path))
	}
	for _, path := range r.InTheWay {
		fmt.Fprintf(&out, "# Move or delete %q: a generated file has that name.\n", path)
	}
	if len(r.Delete) > 0 {
		out.WriteString("# From now on, run this in place of controller-gen's object and crd generators, " +
			"in the Makefile too.\n")
		for _, command := range r.Commands {
			advice := "take out crd and object, for these packages"
			if command.IsCodeGenerator {
				advice = "may stay, but must no longer write deep copies or registration for these packages"
			}
			fmt.Fprintf(&out, "#   %s:%d: %s: %s\n", oneLine(command.Path), command.Line, advice, oneLine(command.Text))
		}
	}
	var words []string
	for _, word := range generate {
		words = append(words, shellWord(word))
	}
	return out.String() + strings.Join(words, " ") + "\n"
}

// oneLine keeps text inside a comment of the script.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/templates"
)

func (s *Session) templatesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "templates DIR",
		Short: "Copy the built-in templates, to override them",
		Long: `Copy the built-in templates into a directory. A file that is already there stays as it is.

With "output: {templates: DIR}" in the spec, a file in the directory replaces the template
of its name, and a {{define}} replaces one block. A template in DIR/package or DIR/kind
adds a file to each package or for each kind.`,
		Example:           "  kindsmith templates hack/templates",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeDirectory,
		RunE:              func(_ *cobra.Command, args []string) error { return s.copyTemplates(args[0]) },
	}
}

// copyTemplates copies the built-in templates into a directory. A file that is already there stays as it is.
func (s *Session) copyTemplates(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	names, written := gofile.BuiltinNames(), 0
	for _, name := range names {
		content, err := templates.FS.ReadFile(name)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name)
		if _, err = os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			err = output.Replace(path, content)
			written++
		}
		if err != nil {
			return err
		}
	}
	s.summaryf("%s: %s written, %d already there; name the directory as output.templates, "+
		"and delete what you do not change",
		dir, count(written, "template"), len(names)-written)
	return nil
}

package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kindsmith/kindsmith/internal/emit/conversion"
	"github.com/kindsmith/kindsmith/internal/emit/gofile"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/templates"
)

// Templates copies the built-in templates into a directory. A file that is already there stays as it is.
func (s *Session) Templates(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	names, written := gofile.BuiltinNames(), 0
	for _, name := range names {
		content, err := templates.FS.ReadFile(name)
		if err != nil {
			return err
		}
		content, err = conversion.InlineHelpers(content)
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

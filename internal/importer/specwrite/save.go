package specwrite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/internal/output"
)

// CheckFree returns an error if a file is in the way of a spec's file.
func CheckFree(path string, force bool) error {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a directory: -o takes the name of the spec file, such as %s", path,
			filepath.Join(path, "kindsmith.yaml"))
	case !force:
		return fmt.Errorf("%s exists: pass --force to replace it, or name another file with -o", path)
	}
	return nil
}

// Save writes all of the files or none. Without force, it writes nothing if one of them exists. The first file is the
// root of the spec. It is written last, and no file or link may lead out of its directory.
func Save(files []output.File, force bool) error {
	for _, file := range files {
		if err := CheckFree(file.Path, force); err != nil {
			return err
		}
	}
	return output.ReplaceIn(filepath.Dir(files[0].Path), append(slices.Clone(files[1:]), files[0]))
}

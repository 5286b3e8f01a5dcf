package specwrite

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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

// Save writes what Files returned. Without force, it writes nothing if one of the files exists.
// All content is on disk before the first file takes its name, and the root file takes its name last.
// Nothing is written outside the root file's directory, not through a symbolic link either.
func Save(files []File, force bool) error {
	for _, file := range files {
		if err := CheckFree(file.Path, force); err != nil {
			return err
		}
	}
	dir := filepath.Dir(files[0].Path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()

	suffix := "." + rand.Text() + ".tmp"
	var names []string
	for _, file := range slices.Backward(files) {
		name, err := filepath.Rel(dir, file.Path)
		if err != nil {
			return err
		}
		names = append(names, name)
		defer root.Remove(name + suffix) //nolint:errcheck // Gone already, unless a write failed.
		if err = root.MkdirAll(filepath.Dir(name), 0o755); err == nil {
			err = root.WriteFile(name+suffix, file.Content, 0o644)
		}
		if err != nil {
			return fmt.Errorf("writing %s: %w", file.Path, err)
		}
	}
	for _, name := range names {
		if err := root.Rename(name+suffix, name); err != nil {
			return err
		}
	}
	return nil
}

package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kindsmith/kindsmith/internal/util/pathname"
)

// directory is an output directory. All access goes through its root, which no name or link can leave.
type directory struct {
	// location is the path from the working directory, and full the absolute one.
	location, full string
	// root is nil while the directory does not exist.
	root *os.Root
	// notLinks has the subdirectories that are known not to be links.
	notLinks map[string]bool
}

func newDirectory(location, full string) *directory {
	return &directory{location: location, full: full, notLinks: map[string]bool{".": true}}
}

func openDirectory(location string) (*directory, error) {
	d := newDirectory(location, absolute(location))
	root, err := os.OpenRoot(d.full)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, d.failure("open", ".", err)
	}
	d.root = root
	return d, nil
}

// create opens the directory, and makes it first if it does not exist.
func (d *directory) create() (err error) {
	if d.root == nil {
		if err = os.MkdirAll(d.full, 0o777); err == nil {
			d.root, err = os.OpenRoot(d.full)
		}
	}
	return err
}

func (d *directory) close() {
	if d.root != nil {
		_ = d.root.Close() // A directory's handle holds no data.
		d.root = nil
	}
}

// failure words an I/O error with the path that the user knows, which is never that of a temporary file.
func (d *directory) failure(verb, name string, err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, filepath.Join(d.location, name), err)
}

// obstacleError says that something other than a plain directory or file stands at a path.
type obstacleError struct{ name, is string }

func (e *obstacleError) Error() string { return e.name + " is " + e.is }

// stat returns nil for a file that does not exist, and an obstacleError if it could not be written in place.
func (d *directory) stat(name string, wantDirectory bool) (fs.FileInfo, error) {
	if d.root == nil {
		return nil, nil
	}
	if parent := filepath.Dir(name); !d.notLinks[parent] {
		if info, err := d.stat(parent, true); info == nil {
			return nil, err
		}
		d.notLinks[parent] = true
	}
	info, err := d.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, d.failure("read", name, err)
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, &obstacleError{name, "a symbolic link"}
	case wantDirectory && !info.IsDir():
		return nil, &obstacleError{name, "not a directory"}
	case !wantDirectory && !info.Mode().IsRegular():
		return nil, &obstacleError{name, "not a plain file"}
	}
	return info, nil
}

// head returns enough of a file to hold its notice, or nothing if it cannot be read.
func (d *directory) head(name string) []byte {
	const longestNotice = 8 << 10
	file, err := d.root.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longestNotice))
	return start
}

// files yields each plain file in and below the directory. It follows no link, and passes over directories that cannot
// be read or that belong to other tools, since the directory may be a whole repository.
func (d *directory) files(yield func(name string) bool) {
	if d.root == nil {
		return
	}
	_ = fs.WalkDir(d.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error { // It returns no error.
		switch {
		case err != nil, entry.IsDir() && name != "." && pathname.IsForeignDir(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && !yield(filepath.FromSlash(name)):
			return fs.SkipAll
		}
		return nil
	})
}

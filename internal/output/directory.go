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
	// plain has the subdirectories that are known not to be links.
	plain map[string]bool
}

func newDirectory(location, full string) *directory {
	return &directory{location: location, full: full, plain: map[string]bool{".": true}}
}

func openDirectory(location string) (*directory, error) {
	f := newDirectory(location, absolute(location))
	root, err := os.OpenRoot(f.full)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, f.failure("open", ".", err)
	}
	f.root = root
	return f, nil
}

// create opens the directory, and makes it first if it does not exist.
func (f *directory) create() (err error) {
	if f.root == nil {
		if err = os.MkdirAll(f.full, 0o777); err == nil {
			f.root, err = os.OpenRoot(f.full)
		}
	}
	return err
}

func (f *directory) close() {
	if f.root != nil {
		_ = f.root.Close() // A directory's handle holds no data.
		f.root = nil
	}
}

// failure words an I/O error with the path that the user knows, which is never that of a temporary file.
func (f *directory) failure(verb, name string, err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, filepath.Join(f.location, name), err)
}

// obstacleError says that something other than a plain directory or file stands at a path.
type obstacleError struct{ name, is string }

func (e *obstacleError) Error() string { return e.name + " is " + e.is }

// stat returns nil for a file that does not exist, and an obstacleError if it could not be written in place.
func (f *directory) stat(name string, wantDirectory bool) (fs.FileInfo, error) {
	if f.root == nil {
		return nil, nil
	}
	if parent := filepath.Dir(name); !f.plain[parent] {
		if info, err := f.stat(parent, true); info == nil {
			return nil, err
		}
		f.plain[parent] = true
	}
	info, err := f.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, f.failure("read", name, err)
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
func (f *directory) head(name string) []byte {
	const longestNotice = 8 << 10
	file, err := f.root.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longestNotice))
	return start
}

// walk visits each plain file in and below the directory. It follows no link, and passes over directories that cannot
// be read or that belong to other tools, since an output directory may be a whole repository.
func (f *directory) walk(visit func(name string) error) error {
	if f.root == nil {
		return nil
	}
	return fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.Type().IsRegular():
			return visit(filepath.FromSlash(name))
		case entry.IsDir() && name != "." && pathname.IsForeignDir(entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
}

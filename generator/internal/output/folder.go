package output

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// folder is an output folder. All access goes through its root, which no name or link can leave.
type folder struct {
	// location is the path from the working folder, and full the absolute one.
	location, full string
	// root is nil while the folder does not exist.
	root *os.Root
	// plain has the subfolders that are known not to be links.
	plain map[string]bool
}

func openFolder(location string) (*folder, error) {
	f := &folder{location: location, full: absolute(location), plain: map[string]bool{".": true}}
	root, err := os.OpenRoot(f.full)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, f.failure("open", ".", err)
	}
	f.root = root
	return f, nil
}

// failure words an I/O error with the path that the user knows, which is never that of a temporary file.
func (f *folder) failure(verb, name string, err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("cannot %s %s: %w", verb, filepath.Join(f.location, name), err)
}

// obstacleError says that something other than a plain folder or file stands at a path.
type obstacleError struct{ name, is string }

func (e *obstacleError) Error() string { return e.name + " is " + e.is }

// stat returns nil for a file that does not exist, and an obstacleError if it could not be written in place.
func (f *folder) stat(name string, wantFolder bool) (fs.FileInfo, error) {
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
	case wantFolder && !info.IsDir():
		return nil, &obstacleError{name, "not a folder"}
	case !wantFolder && !info.Mode().IsRegular():
		return nil, &obstacleError{name, "not a plain file"}
	}
	return info, nil
}

// head returns enough of a file to hold its notice, or nothing if it cannot be read.
func (f *folder) head(name string) []byte {
	const longestNotice = 8 << 10
	file, err := f.root.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, longestNotice))
	return start
}

// walk visits each plain file in and below the folder. It follows no link, and passes over folders that cannot
// be read or that belong to other tools, since an output folder may be a whole repository.
func (f *folder) walk(visit func(name string) error) error {
	if f.root == nil {
		return nil
	}
	return fs.WalkDir(f.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.Type().IsRegular():
			return visit(filepath.FromSlash(name))
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "vendor" || entry.Name() == "node_modules"):
			return fs.SkipDir
		}
		return nil
	})
}

// Package input is the file system that specs and manifests are read from: the disk, or files in memory.
// Package gitref adds a git commit.
package input

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// FS is an fs.FS that takes paths as users write them: they may be absolute, or start with "..".
// Its ReadFile may stop once it has passed yamldoc.MaxFileSize, which the parser then reports.
type FS interface {
	fs.ReadFileFS
	fs.StatFS
}

// Disk is the operating system's file system.
type Disk struct{}

// Open implements FS.
func (Disk) Open(path string) (fs.File, error) { return os.Open(path) }

// Stat implements FS.
func (Disk) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// ReadDir implements fs.ReadDirFS. Unlike Open, it does not wait on a named pipe.
func (Disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }

// ReadFile implements FS.
func (Disk) ReadFile(path string) ([]byte, error) { return yamldoc.ReadFile(path) }

// Memory holds the contents of files by their clean paths.
type Memory map[string][]byte

// Open implements FS.
func (m Memory) Open(path string) (fs.File, error) {
	path = filepath.Clean(path)
	if data, ok := m[path]; ok {
		return fstest.MapFS{filepath.Base(path): {Data: data, Sys: path}}.Open(filepath.Base(path))
	}
	below := fstest.MapFS{}
	for file, data := range m {
		if name, err := filepath.Rel(path, file); err == nil && filepath.IsLocal(name) {
			below[filepath.ToSlash(name)] = &fstest.MapFile{Data: data}
		}
	}
	if len(below) == 0 {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return below.Open(".")
}

// Stat implements FS.
func (m Memory) Stat(path string) (fs.FileInfo, error) { return fs.Stat(struct{ fs.FS }{m}, path) }

// ReadFile implements FS.
func (m Memory) ReadFile(path string) ([]byte, error) { return fs.ReadFile(struct{ fs.FS }{m}, path) }

// SameFile reports whether two results of Stat describe one file, perhaps under two names.
// A file system other than the disk identifies a file by the value of Sys.
func SameFile(a, b fs.FileInfo) bool { return os.SameFile(a, b) || a.Sys() == b.Sys() }

// Glob lists, sorted, the regular files that match a pattern relative to dir. The name of dir is not a pattern.
func Glob(files FS, dir, pattern string) ([]string, error) {
	matches, err := fs.Glob(subFS{files, dir}, filepath.ToSlash(filepath.Join(".", pattern)))
	var paths []string
	for _, match := range matches {
		path := filepath.Join(dir, match)
		// A file with any other error stays in the list, so that reading it reports the error.
		info, err := files.Stat(path)
		if err == nil && info.Mode().IsRegular() || err != nil && !errors.Is(err, fs.ErrNotExist) {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// EscapePattern returns the pattern that matches only one path.
func EscapePattern(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}

// subFS is like the result of fs.Sub, but a name may lead out of dir.
type subFS struct {
	files FS
	dir   string
}

func (s subFS) Open(name string) (fs.File, error) { return s.files.Open(filepath.Join(s.dir, name)) }

func (s subFS) Stat(name string) (fs.FileInfo, error) {
	return s.files.Stat(filepath.Join(s.dir, name))
}

func (s subFS) ReadDir(name string) ([]fs.DirEntry, error) {
	return fs.ReadDir(s.files, filepath.Join(s.dir, name))
}

package gitref

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// The modes of tree entries, besides those of regular files.
const (
	modeDir       = "040000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

var fileModes = map[string]fs.FileMode{modeDir: fs.ModeDir, modeLink: fs.ModeSymlink, modeSubmodule: fs.ModeDir}

// maxLinks ends a cycle of symbolic links.
const maxLinks = 40

// Files implements input.FS for a commit. It takes the paths of the work tree, and reads a path outside the
// repository from the disk.
type Files struct {
	repo repository
	// dir is the absolute form of repo.dir, and prefix its path in the repository.
	dir, prefix string
	commit      string
	entries     map[string]entry
	children    map[string][]string
}

type entry struct{ mode, id string }

func readTree(repo repository, commit, prefix string) (*Files, error) {
	dir, err := filepath.Abs(repo.dir)
	if err != nil {
		return nil, err
	}
	listing, err := repo.output("ls-tree", "-r", "-t", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	f := &Files{
		repo: repo, commit: commit, dir: dir, prefix: prefix, entries: map[string]entry{".": {mode: modeDir}},
		children: map[string][]string{},
	}
	for record := range strings.SplitSeq(listing, "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			f.entries[name] = entry{mode: fields[0], id: fields[2]}
			f.children[path.Dir(name)] = append(f.children[path.Dir(name)], name)
		}
	}
	return f, nil
}

var errOutside = errors.New("the path is outside the repository")

// locate returns the name in the commit of a path in the work tree, with symbolic links followed.
func (f *Files) locate(file string) (string, error) {
	absolute, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	relative, err := filepath.Rel(f.dir, absolute)
	if err != nil {
		return "", errOutside
	}
	name, rest := ".", strings.Split(path.Join(f.prefix, filepath.ToSlash(relative)), "/")
	for links := 0; len(rest) > 0; {
		name, rest = path.Join(name, rest[0]), rest[1:]
		switch found, exists := f.entries[name]; {
		case name == "..":
			return "", errOutside
		case !exists:
			return "", fs.ErrNotExist
		case found.mode == modeSubmodule:
			return "", errors.New("it is in a submodule, whose files the commit does not have")
		case found.mode == modeLink:
			target, err := f.blob(found.id)
			if err != nil {
				return "", err
			}
			if links++; links > maxLinks {
				return "", errors.New("too many levels of symbolic links")
			}
			if path.IsAbs(string(target)) {
				return "", errOutside
			}
			name, rest = path.Dir(name), append(strings.Split(string(target), "/"), rest...)
		}
	}
	return name, nil
}

// blob reads an object, but no more of it than the limit on files needs.
func (f *Files) blob(id string) ([]byte, error) {
	var stderr strings.Builder
	command := f.repo.command("cat-file", "blob", id)
	command.Stderr = &stderr
	out, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	data, err := yamldoc.ReadAll(out)
	// Closing the pipe ends a git that has more to write.
	err = errors.Join(err, out.Close())
	if failure := command.Wait(); failure != nil && len(data) <= yamldoc.MaxFileSize {
		return nil, fmt.Errorf("git cat-file: %w: %s", failure, strings.TrimSpace(stderr.String()))
	}
	return data, err
}

// Open implements input.FS.
func (f *Files) Open(file string) (fs.File, error) { return f.open(file, f.blob) }

// Stat implements input.FS. It does not run git to read a file, so every size is 0.
func (f *Files) Stat(file string) (fs.FileInfo, error) {
	opened, err := f.open(file, func(string) ([]byte, error) { return nil, nil })
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return opened.Stat()
}

// ReadFile implements input.FS.
func (f *Files) ReadFile(file string) ([]byte, error) {
	opened, err := f.Open(file)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return yamldoc.ReadAll(opened)
}

func (f *Files) open(file string, read func(id string) ([]byte, error)) (fs.File, error) {
	name, err := f.locate(file)
	switch {
	case errors.Is(err, errOutside):
		return os.Open(file)
	case err != nil:
		return nil, &fs.PathError{Op: "open", Path: file, Err: err}
	case f.entries[name].mode == modeDir:
		listing := fstest.MapFS{}
		for _, child := range f.children[name] {
			listing[path.Base(child)] = &fstest.MapFile{Mode: fileModes[f.entries[child].mode]}
		}
		return listing.Open(".")
	}
	data, err := read(f.entries[name].id)
	if err != nil {
		return nil, err
	}
	return fstest.MapFS{path.Base(name): {Data: data, Sys: name}}.Open(path.Base(name))
}

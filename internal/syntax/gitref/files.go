package gitref

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// The modes of tree entries, besides those of regular files.
const (
	modeDir       = "040000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// maxLinks ends a cycle of symbolic links.
const maxLinks = 40

// Files implements spec.Files for a commit. Paths are those of the work tree; one outside the repository is read from disk.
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
			f.children[path.Dir(name)] = append(f.children[path.Dir(name)], path.Base(name))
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

// ReadFile implements spec.Files.
func (f *Files) ReadFile(file string) ([]byte, error) {
	name, err := f.locate(file)
	switch {
	case errors.Is(err, errOutside):
		return spec.Disk{}.ReadFile(file)
	case err == nil && f.entries[name].mode == modeDir:
		err = errors.New("is a directory")
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: file, Err: err}
	}
	return f.blob(f.entries[name].id)
}

// Glob implements spec.Files.
func (f *Files) Glob(dir, pattern string) ([]string, error) {
	if _, err := filepath.Match(pattern, ""); err != nil {
		return nil, err
	}
	matches := []string{dir}
	for segment := range strings.SplitSeq(filepath.ToSlash(pattern), "/") {
		var next []string
		for _, parent := range matches {
			for _, name := range f.matchIn(parent, segment) {
				next = append(next, filepath.Join(parent, name))
			}
		}
		matches = next
	}
	matches = slices.DeleteFunc(matches, func(match string) bool { return !f.isFile(match) })
	slices.Sort(matches)
	return matches, nil
}

// matchIn lists the names in a directory that match one segment of a pattern. A plain name need not exist.
func (f *Files) matchIn(dir, segment string) []string {
	if !strings.ContainsAny(segment, `*?[\`) {
		return []string{segment}
	}
	directory, err := f.locate(dir)
	names := slices.Clone(f.children[directory])
	if errors.Is(err, errOutside) {
		// A directory that cannot be read has no matches, as with filepath.Glob.
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		matched, err := path.Match(segment, name)
		return err != nil || !matched
	})
}

func (f *Files) isFile(file string) bool {
	name, err := f.locate(file)
	if errors.Is(err, errOutside) {
		info, err := os.Stat(file)
		return err == nil && info.Mode().IsRegular()
	}
	if err != nil {
		// ReadFile tells of any other trouble.
		return !errors.Is(err, fs.ErrNotExist)
	}
	return f.entries[name].mode != modeDir
}

// Identity implements spec.Files.
func (f *Files) Identity(file string) string {
	if name, err := f.locate(file); err == nil {
		return name
	}
	return spec.Disk{}.Identity(file)
}

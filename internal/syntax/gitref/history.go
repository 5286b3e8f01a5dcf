package gitref

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Gone lists, as paths of the work tree, the files that the commit has and the work tree lacks.
func (f *Files) Gone() []string {
	var gone []string
	for _, name := range slices.Sorted(maps.Keys(f.entries)) {
		relative, err := filepath.Rel(filepath.FromSlash("./"+f.prefix), filepath.FromSlash(name))
		if err != nil || f.entries[name].mode == modeDir {
			continue
		}
		path := filepath.Join(f.repo.dir, relative)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			gone = append(gone, path)
		}
	}
	return gone
}

// Changing returns the files before and after each of the latest commits, up to this one, that add or remove a line
// with a word in some files. A shallow clone has fewer.
func (f *Files) Changing(word string, files []string) []*Files {
	arguments := []string{"log", "--max-count=20", "--format=%H %P", "--no-patch", "-G" + word, f.commit, "--"}
	for _, file := range files {
		if name, err := f.locate(file); err == nil {
			arguments = append(arguments, ":(top,literal)"+name)
		}
	}
	listing, _ := f.repo.output(arguments...) // Without history there is nothing more to find.
	var trees []*Files
	for _, commit := range slices.Compact(strings.Fields(listing)) {
		if tree, err := readTree(f.repo, commit, f.prefix); err == nil {
			trees = append(trees, tree)
		}
	}
	return trees
}

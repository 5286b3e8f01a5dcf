// Package pathname answers questions about where a path lies.
package pathname

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Contains reports whether path is dir or lies below it, by their names alone.
// Both must be absolute, or both relative.
func Contains(dir, path string) bool {
	rest, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rest)
}

// Nearest returns the first directory that has an entry with a name, from the absolute dir upwards, or "".
func Nearest(dir, name string) string {
	if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
		return dir
	}
	if parent := filepath.Dir(dir); parent != dir {
		return Nearest(parent, name)
	}
	return ""
}

// RepositoryRoot returns the root of the git repository that holds the absolute dir. Without a repository it returns
// the root of the Go workspace or module, and without those dir itself.
func RepositoryRoot(dir string) string {
	return cmp.Or(Nearest(dir, ".git"), Nearest(dir, "go.work"), Nearest(dir, "go.mod"), dir)
}

// IsForeignDir reports whether a directory with a base name belongs to another tool, so that a walk should skip it.
func IsForeignDir(name string) bool {
	return strings.HasPrefix(name, ".") || name == "vendor" || name == "node_modules"
}

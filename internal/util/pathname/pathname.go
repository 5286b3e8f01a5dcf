// Package pathname takes a directory and a path, and says whether the one holds the other.
package pathname

import "path/filepath"

// Contains reports whether path is dir or lies below it, by their names alone. Both must be absolute, or both relative.
func Contains(dir, path string) bool {
	rest, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rest)
}

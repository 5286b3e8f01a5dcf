package spec

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Memory holds spec files by their clean paths.
type Memory map[string][]byte

// ReadFile implements Files.
func (m Memory) ReadFile(path string) ([]byte, error) {
	data, ok := m[filepath.Clean(path)]
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return data, nil
}

// Glob implements Files.
func (m Memory) Glob(dir, pattern string) ([]string, error) {
	var matches []string
	for _, path := range slices.Sorted(maps.Keys(m)) {
		matched, err := filepath.Match(joinPattern(dir, pattern), path)
		if err != nil {
			return nil, err
		}
		if matched {
			matches = append(matches, path)
		}
	}
	return matches, nil
}

// Identity implements Files.
func (Memory) Identity(path string) string { return filepath.Clean(path) }

// joinPattern puts a pattern under a directory whose own name is not a pattern.
func joinPattern(dir, pattern string) string {
	return filepath.Join(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(dir), pattern)
}

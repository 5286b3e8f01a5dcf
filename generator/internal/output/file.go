// Package output compares rendered files with the disk, writes those that differ and removes stale ones.
package output

import (
	"path/filepath"
)

// File is one rendered file.
type File struct {
	// Path uses slashes and is relative to the spec's folder.
	Path    string
	Content []byte
}

// Target is what one spec wants on disk.
type Target struct {
	// Spec is the spec's path.
	Spec string
	// Folders are the output folders, in the form of File.Path. Nothing outside them is written or removed.
	Folders []string
	Files   []File
	// Share renders a file that several specs want, given all of them. It returns nil for a file that cannot be
	// shared, and false if it has reported why it cannot tell. Without Share, no file can be shared.
	Share func(path string, specs []string) (content []byte, ok bool)
}

// Locate turns a path from the spec's folder into one from the working folder.
func (t Target) Locate(path string) string {
	return filepath.Join(filepath.Dir(t.Spec), filepath.FromSlash(path))
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

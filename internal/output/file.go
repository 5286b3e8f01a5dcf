// Package output takes rendered files and compares them with the disk. It gives the changes, and can make them:
// it writes the files that differ and removes stale ones. The user's own files go through the same atomic writer.
package output

import (
	"path/filepath"
)

// File is one rendered file.
type File struct {
	// Path uses slashes. In a Target, it is relative to the spec's directory.
	Path    string
	Content []byte
	// Permanent marks a file that holds state, such as numbers that were handed out. It has no notice, may lie outside
	// the output directories, and is never removed.
	Permanent bool
	// AddNotice says how the file carries its owner. If it is nil, the file's extension decides.
	AddNotice NoticeFunc
}

// NoticeFunc returns content with the notice in it: on the first line, or as a quoted string on the first or second.
type NoticeFunc func(notice string, content []byte) ([]byte, error)

// Target is what one spec wants on disk.
type Target struct {
	// Spec is the spec's path.
	Spec string
	// Directories are the output directories, in the form of File.Path. Nothing outside them is generated.
	Directories []string
	Files       []File
	// Inputs has the paths of the files that were read. They are never stale, even if the spec once generated them.
	Inputs []string
	// Share renders a file that several specs want, given all of them. It returns nil for a file that cannot be
	// shared, and false if it has reported why it cannot tell. Without Share, no file can be shared.
	Share func(path string, specs []string) (content []byte, ok bool)
	// Recorded says that a list of the files is kept beside the spec, which tells stale files from the user's copies.
	// Without it, every other file in Directories that has the spec's notice is stale.
	Recorded bool
}

// Locate turns a path from the spec's directory into one from the working directory.
func (t Target) Locate(path string) string {
	return filepath.Join(filepath.Dir(t.Spec), filepath.FromSlash(path))
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

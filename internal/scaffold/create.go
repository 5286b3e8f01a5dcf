package scaffold

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/internal/output"
)

// Create writes the files under dir, each whole or not at all, and fails rather than replace one.
// undo removes the files and directories that it made; after an error that is done already.
func (s *Start) Create(dir string) (undo func(), err error) {
	var made []string
	undo = func() {
		for _, path := range slices.Backward(made) {
			// This fails for a directory that has gained other files, which must stay.
			_ = os.Remove(path)
		}
	}
	for _, file := range s.Files {
		if err := create(filepath.Join(dir, filepath.FromSlash(file.Path)), file.Content, &made); err != nil {
			undo()
			return nil, err
		}
	}
	return undo, nil
}

func create(path string, content []byte, made *[]string) error {
	if err := makeDirectory(filepath.Dir(path), made); err != nil {
		return err
	}
	if !isUnwritten(path, string(content)) {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	if !exists(path) {
		// An empty file counts as unwritten, and has the usual permissions for its replacement to keep.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		*made = append(*made, path)
		if err := file.Close(); err != nil {
			return err
		}
	}
	return output.Replace(path, content)
}

func makeDirectory(dir string, made *[]string) error {
	if exists(dir) || dir == filepath.Dir(dir) {
		return nil
	}
	if err := makeDirectory(filepath.Dir(dir), made); err != nil {
		return err
	}
	err := os.Mkdir(dir, 0o777)
	if err == nil {
		*made = append(*made, dir)
	}
	return err
}

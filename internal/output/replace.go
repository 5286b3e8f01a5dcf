package output

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Replace writes one file atomically, as ReplaceAll does. The path may also be that of a pipe or a device.
func Replace(path string, content []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		// A rename would put a file in its place.
		return os.WriteFile(path, content, 0o666)
	}
	_, err := ReplaceAll([]File{{Path: path, Content: content}})
	return err
}

// ReplaceAll writes files of the user's own in the order given, and then removes others. It makes all of these changes
// or none. The paths are from the working directory. Missing directories are made, a file that exists keeps its mode,
// and a link stays a link. undo puts back what was there before, as far as it can.
func ReplaceAll(files []File, remove ...string) (undo func(), err error) {
	var changes []Change
	closeAll := func() {
		for _, change := range changes {
			change.directory.close()
		}
	}
	defer closeAll()
	for _, file := range files {
		path := filepath.FromSlash(file.Path)
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
		root := rootFor(path)
		change, err := root.replacement(path, file.Content)
		if err != nil {
			root.close()
			return nil, err
		}
		changes = append(changes, change)
	}
	for _, path := range remove {
		change, err := removal(path)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	if err := apply(changes); err != nil {
		return nil, err
	}
	return func() {
		defer closeAll()
		_ = revert(changes) // The caller is reporting the error that made it undo.
	}, nil
}

// ReplaceIn is like ReplaceAll for files below dir, but it follows no link there and so writes nothing outside dir.
func ReplaceIn(dir string, files []File) error {
	root := newDirectory(dir, dir)
	defer root.close()
	changes := make([]Change, len(files))
	for i, file := range files {
		var err error
		if changes[i], err = root.replacement(filepath.FromSlash(file.Path), file.Content); err != nil {
			return err
		}
	}
	return apply(changes)
}

// rootFor returns the nearest directory above a file that exists. With that as the root, taking back a new file
// removes exactly the directories that were made for it.
func rootFor(path string) *directory {
	dir := filepath.Dir(path)
	if _, err := os.Stat(dir); err != nil && dir != filepath.Dir(dir) {
		return rootFor(dir)
	}
	return newDirectory(dir, dir)
}

// removal returns the change that removes a file, or a link and not what it points to.
func removal(path string) (Change, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Change{}, err
	}
	change := Change{Action: Remove, Location: path, mode: info.Mode()}
	change.filePath = filePath{rootFor(path), filepath.Base(path)}
	if target, err := os.Readlink(path); err == nil {
		change.Old = []byte(target)
		return change, nil
	}
	change.Old, err = os.ReadFile(path)
	return change, err
}

// replacement returns the change that gives a file below the directory new content.
func (d *directory) replacement(path string, content []byte) (Change, error) {
	name, err := filepath.Rel(d.location, path)
	if err != nil {
		return Change{}, err
	}
	var info fs.FileInfo
	change := Change{Action: Create, Location: path, New: content, filePath: filePath{d, name}}
	if err = d.create(); err == nil {
		info, err = d.stat(name, false)
	}
	if info != nil {
		change.Action, change.mode = Update, info.Mode()
		change.Old, err = d.root.ReadFile(name)
	}
	if err != nil {
		return Change{}, d.failure("write", name, err)
	}
	return change, nil
}

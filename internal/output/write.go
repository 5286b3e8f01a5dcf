package output

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
)

// Temporary files start with a dot, so that the go command ignores one that a killed run leaves.
const (
	temporaryPrefix = ".kindsmith-"
	temporarySuffix = ".tmp"
)

func isTemporary(name string) bool {
	base := filepath.Base(name)
	return strings.HasPrefix(base, temporaryPrefix) && strings.HasSuffix(base, temporarySuffix)
}

// Write makes the disk match the target, unless diags has or gets an error. It makes all of the changes or none.
func Write(target Target, diags *diag.List) (*Plan, error) {
	unlock, err := lock(target)
	if err != nil {
		return nil, err
	}
	defer unlock()
	p := newPlan(target, diags)
	defer p.close()
	if err := p.compare(); err != nil || diags.Errors() > 0 {
		return p, err
	}
	for _, leftover := range p.leftovers {
		if err := leftover.remove(); err != nil {
			return p, err
		}
	}
	if p.record == nil {
		return p, apply(p.Changes)
	}
	// The record comes last, so that after a kill it still lists the files that are to be removed.
	files := slices.DeleteFunc(slices.Clone(p.Changes), func(c Change) bool { return c.filePath == p.record.filePath })
	if err := apply(files); err != nil {
		return p, err
	}
	if err := apply([]Change{*p.record}); err != nil {
		return p, errors.Join(err, revert(files))
	}
	return p, nil
}

// apply makes all of the changes or none. It writes every new content to a temporary file before it replaces the
// first file, so a full disk or a read-only directory leaves all as it was, and a kill leaves each file whole.
func apply(changes []Change) error {
	var writes, removals []Change
	var staged []filePath
	defer func() {
		for _, temporary := range staged {
			_ = temporary.remove() // In an output directory, the next run removes what is left.
		}
	}()
	for _, change := range changes {
		if err := change.directory.create(); err != nil {
			return change.directory.failure("write", change.name, err)
		}
		if change.Action == Remove {
			removals = append(removals, change)
			continue
		}
		name := filepath.Join(filepath.Dir(change.name), temporaryPrefix+rand.Text()+temporarySuffix)
		writes, staged = append(writes, change), append(staged, filePath{change.directory, name})
		if err := change.stage(name); err != nil {
			return change.directory.failure("write", change.name, err)
		}
	}
	// Removals come last, so that a kill never leaves a renamed file under neither name.
	ordered := slices.Concat(writes, removals)
	for i, change := range ordered {
		var err error
		if change.Action == Remove {
			err = change.remove()
		} else if err = change.directory.root.Rename(staged[0].name, change.name); err != nil {
			err = change.directory.failure("replace", change.name, err)
		} else {
			staged = staged[1:]
		}
		if err != nil {
			return errors.Join(err, revert(ordered[:i]))
		}
	}
	return nil
}

// revert takes back changes that were made, the last one first.
func revert(changes []Change) (err error) {
	for _, change := range slices.Backward(changes) {
		if change.Action == Create {
			change.Action = Remove
		} else {
			change.Action, change.New = Update, change.Old
		}
		err = errors.Join(err, apply([]Change{change}))
	}
	return err
}

// stage writes the new content under a temporary name.
func (c Change) stage(temporary string) error {
	root := c.directory.root
	if parent := filepath.Dir(temporary); !c.directory.notLinks[parent] {
		if err := root.MkdirAll(parent, 0o777); err != nil {
			return err
		}
		c.directory.notLinks[parent] = true
	}
	if c.mode&fs.ModeSymlink != 0 {
		return root.Symlink(string(c.New), temporary)
	}
	if c.Action == Create {
		return root.WriteFile(temporary, c.New, 0o666)
	}
	if err := root.WriteFile(temporary, c.New, c.mode.Perm()); err != nil {
		return err
	}
	return root.Chmod(temporary, c.mode.Perm()) // The umask has taken bits away.
}

// remove removes a file, and then the directories above it that it leaves empty, up to the output directory.
func (p filePath) remove() error {
	err := p.directory.root.Remove(p.name)
	for dir := filepath.Dir(p.name); dir != "." && p.directory.root.Remove(dir) == nil; dir = filepath.Dir(dir) {
		delete(p.directory.notLinks, dir)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p.directory.failure("remove", p.name, err)
	}
	return nil
}

// LockSpec waits until no other run edits a spec or writes to its module.
// Other runs then wait until unlock is called.
func LockSpec(specPath string) (unlock func()) {
	if _, err := os.Stat(filepath.Dir(specPath)); err != nil {
		return func() {}
	}
	unlock, err := lock(Target{Spec: specPath, Directories: []string{"."}})
	if err != nil {
		// What keeps the directory from being locked also keeps the spec from being read, which says more.
		return func() {}
	}
	return unlock
}

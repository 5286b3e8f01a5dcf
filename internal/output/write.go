package output

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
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

// Write makes the disk match the target, unless diags has or gets an error. It writes every new content to a
// temporary file before it replaces the first file, so a full disk or a read-only directory leaves all as it was,
// and a kill leaves each file whole.
func Write(target Target, diags *diag.List) (*Plan, error) {
	unlock, err := lock(target)
	if err != nil {
		return nil, err
	}
	defer unlock()
	p := &Plan{target: target, diags: diags, wanted: map[string]bool{}}
	defer p.close()
	if err := p.compare(); err != nil || diags.Errors() > 0 {
		return p, err
	}
	return p, p.apply()
}

func (p *Plan) apply() error {
	for _, leftover := range p.leftovers {
		if err := leftover.remove(); err != nil {
			return err
		}
	}
	staged := make([]filePath, len(p.Changes))
	defer func() {
		for _, temporary := range staged {
			if temporary.directory != nil && temporary.directory.root != nil {
				_ = temporary.remove() // The next run sweeps up what is left.
			}
		}
	}()
	for i, change := range p.Changes {
		if change.Action == Remove {
			continue
		}
		staged[i] = filePath{change.directory, filepath.Join(filepath.Dir(change.name), temporaryPrefix+rand.Text()+temporarySuffix)}
		if err := change.stage(staged[i].name); err != nil {
			return change.directory.failure("write", change.name, err)
		}
	}
	for i, change := range p.Changes {
		if change.Action == Remove {
			continue
		}
		if err := change.directory.root.Rename(staged[i].name, change.name); err != nil {
			return change.directory.failure("replace", change.name, err)
		}
		staged[i] = filePath{}
	}
	for _, change := range p.Changes {
		if change.Action != Remove {
			continue
		}
		if err := change.remove(); err != nil {
			return err
		}
	}
	return nil
}

// stage writes the new content under a temporary name.
func (c Change) stage(temporary string) (err error) {
	if c.directory.root == nil {
		if err := os.MkdirAll(c.directory.full, 0o777); err != nil {
			return err
		}
		if c.directory.root, err = os.OpenRoot(c.directory.full); err != nil {
			return err
		}
	}
	if parent := filepath.Dir(temporary); !c.directory.plain[parent] {
		if err := c.directory.root.MkdirAll(parent, 0o777); err != nil {
			return err
		}
		c.directory.plain[parent] = true
	}
	file, err := c.directory.root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(c.New)
	if err == nil && c.Action == Update {
		err = file.Chmod(c.mode.Perm())
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	return err
}

// remove removes a file, and then the directories above it that it leaves empty, up to the output directory.
func (p filePath) remove() error {
	err := p.directory.root.Remove(p.name)
	for parent := filepath.Dir(p.name); parent != "." && p.directory.root.Remove(parent) == nil; parent = filepath.Dir(parent) {
		delete(p.directory.plain, parent)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return p.directory.failure("remove", p.name, err)
	}
	return nil
}

// LockSpec waits until no other run edits a spec or writes to its module, and keeps those waiting until unlock is called.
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

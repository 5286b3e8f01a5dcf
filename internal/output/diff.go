package output

import (
	"bytes"
	"path/filepath"

	"github.com/aymanbagabas/go-udiff"
)

// Diff returns the change as a unified diff, in the form that `git apply` and `patch -p1` take.
func (c Change) Diff() string {
	before, after := "a/"+filepath.ToSlash(c.Location), "b/"+filepath.ToSlash(c.Location)
	switch c.Action {
	case Create:
		before = "/dev/null"
	case Remove:
		after = "/dev/null"
	}
	return udiff.Unified(before, after, string(withLF(c.Old)), string(withLF(c.New)))
}

// FirstLine returns the number of the first line that differs.
func (c Change) FirstLine() int {
	before, after, same := withLF(c.Old), withLF(c.New), 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	return 1 + bytes.Count(before[:same], []byte("\n"))
}

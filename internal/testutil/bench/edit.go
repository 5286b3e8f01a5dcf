//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// editor changes a description in a spec, and with it a CRD and a Go file, to a text that no cache has seen.
type editor struct {
	words string
	// originals has the files of the spec that hold the words, by path.
	originals map[string][]byte
	edits     int
}

// newEditor looks for the words in kindsmith.yaml and under kindsmith.d.
func newEditor(dir, words string) (*editor, error) {
	e := &editor{words: words, originals: map[string][]byte{}}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasPrefix(path, filepath.Join(dir, "kindsmith.")) {
			return err
		}
		text, err := os.ReadFile(path)
		if filepath.Ext(path) == ".yaml" && bytes.Contains(text, []byte(words)) {
			e.originals[path] = text
		}
		return err
	})
	if err == nil && len(e.originals) == 0 {
		err = fmt.Errorf("the spec does not have %q: give -edit some words of a description", words)
	}
	return e, err
}

// before returns a run that makes a new edit first.
func (e *editor) before(run func() (sample, error)) func() (sample, error) {
	return func() (sample, error) {
		e.edits++
		for path, text := range e.originals {
			edited := bytes.ReplaceAll(text, []byte(e.words), fmt.Append(nil, e.words, e.edits))
			if err := os.WriteFile(path, edited, 0o600); err != nil {
				return sample{}, err
			}
		}
		return run()
	}
}

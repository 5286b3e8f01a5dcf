package scaffold

import (
	"fmt"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// Edit is a change to the files of a spec. It implements spec.Files with the change in place.
type Edit struct {
	spec.Files
	// sources are in the order in which to save them: the spec loads after each one.
	sources []*specFile
	// originals caches peek.
	originals map[string]*specFile
}

func (e *Edit) open(path string) (*specFile, error) {
	var opened *specFile
	if i := slices.IndexFunc(e.sources, func(s *specFile) bool { return s.path == path }); i >= 0 {
		opened = e.sources[i]
		e.sources = slices.Delete(e.sources, i, i+1)
	} else {
		original, err := e.peek(path)
		if err != nil {
			return nil, err
		}
		opened = new(*original)
	}
	e.sources = append(e.sources, opened)
	return opened, nil
}

// peek returns a file as it was before the edit.
func (e *Edit) peek(path string) (*specFile, error) {
	if e.originals[path] != nil {
		return e.originals[path], nil
	}
	data, err := e.Files.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if e.originals == nil {
		e.originals = map[string]*specFile{}
	}
	e.originals[path], err = newSpecFile(path, data)
	return e.originals[path], err
}

// ReadFile implements spec.Files.
func (e *Edit) ReadFile(path string) ([]byte, error) {
	for _, s := range e.sources {
		if s.path == path {
			return s.bytes()
		}
	}
	return e.Files.ReadFile(path)
}

// try loads the edited spec.
func (e *Edit) try(specPath, attempt string) error {
	loaded, err := compile.Load(specPath, compile.Options{Files: e, WithoutModule: true})
	if err == nil && loaded.Failed() {
		return refusal(attempt, loaded)
	}
	return err
}

// Save replaces each edited file atomically.
func (e *Edit) Save() error {
	for _, s := range e.sources {
		data, err := s.bytes()
		if err == nil {
			err = output.Replace(s.path, data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Notes says what the edit does, a line for each place.
func (e *Edit) Notes() []string {
	var notes []string
	for _, s := range e.sources {
		for _, m := range s.marks {
			note := fmt.Sprintf("%s:%d: %s", s.path, s.lineAt(m.offset), m.message)
			if m.rewrote {
				note += " (an existing line had to change)"
			}
			notes = append(notes, note)
		}
	}
	return notes
}

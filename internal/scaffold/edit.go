package scaffold

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold/yamledit"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// Edit is a change to the files of a spec, which loads with the change in place.
type Edit struct {
	written []output.File
	removed []string
	notes   []string
}

// Save makes the whole change, or none of it.
func (e *Edit) Save() error {
	if _, err := output.ReplaceAll(e.written, e.removed...); err != nil {
		return err
	}
	for _, path := range e.removed {
		_ = os.Remove(filepath.Dir(path)) // A directory that still has files stays.
	}
	return nil
}

// Notes says what the edit does, a line for each place.
func (e *Edit) Notes() []string { return e.notes }

// editor holds the files of a spec while add or remove changes their documents.
type editor struct {
	Target
	project *compile.Project
	disk    input.FS
	// files are in the order in which to save them, so that the spec loads after each one.
	files     []*yamledit.File
	documents []*document
	notes     []note
}

// document is a document of the spec. Its Node is the one to change.
type document struct {
	*yamledit.Document
	file *yamledit.File
	// before is the content before the edit.
	before *yamldoc.Node
}

// note is a message about the entry at a path, or about a whole document.
type note struct {
	document *document
	path     []string
	message  string
}

func newEditor(loaded *compile.Project, target Target, disk input.FS) (*editor, error) {
	e := &editor{Target: target, project: loaded, disk: disk}
	paths := []string{loaded.Path}
	for _, document := range loaded.Spec.Documents {
		paths = append(paths, document.Node.Pos.File)
	}
	for _, path := range slices.Compact(paths) {
		if _, err := e.open(path, path); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// open reads a file that is to be saved under a path, which may be another, and returns its documents.
func (e *editor) open(path, saveAs string) ([]*document, error) {
	data, err := e.disk.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := yamledit.Parse(saveAs, data)
	if err != nil {
		return nil, err
	}
	var documents []*document
	for _, d := range file.Documents {
		documents = append(documents, &document{d, file, d.Node.Clone()})
	}
	e.files, e.documents = append(e.files, file), append(e.documents, documents...)
	return documents, nil
}

// documentsOf returns those that added to a version of the group before the edit.
func (e *editor) documentsOf(version string) []*document {
	return slices.DeleteFunc(slices.Clone(e.documents), func(d *document) bool {
		return d.before.Get("group").String() != e.Group || d.before.Get("version").String() != version
	})
}

func (e *editor) note(d *document, message string, path ...string) {
	e.notes = append(e.notes, note{d, path, message})
}

// isEmptied reports whether the edit removes every document of a file.
func isEmptied(file *yamledit.File) bool {
	return len(file.Documents) > 0 &&
		!slices.ContainsFunc(file.Documents, func(d *yamledit.Document) bool { return d.Node != nil })
}

// finish prints the files that changed, and loads the spec as it would then be. verb is "add" or "remove".
func (e *editor) finish(verb string) (*Edit, *compile.Project, error) {
	edit, result := &Edit{}, input.Memory{}
	for path, text := range e.project.Sources {
		result[filepath.Clean(path)] = []byte(text)
	}
	for _, file := range e.files {
		if isEmptied(file) {
			edit.removed = append(edit.removed, file.Path)
			delete(result, filepath.Clean(file.Path))
		} else if file.Changed() {
			content, err := file.Bytes()
			if err != nil {
				return nil, nil, err
			}
			edit.written = append(edit.written, output.File{Path: file.Path, Content: content})
			result[filepath.Clean(file.Path)] = content
		}
	}
	for _, n := range e.notes {
		edit.notes = append(edit.notes, fmt.Sprintf("%s:%d: %s", n.document.file.Path, n.line(), n.message))
	}
	edited, err := compile.Load(e.project.Path, compile.Options{Files: result, WithoutModule: true})
	if err == nil && edited.Failed() {
		err = refusal(verb+" "+e.String(), edited)
	}
	if err != nil {
		return nil, nil, err
	}
	return edit, edited, nil
}

// line returns where the subject of a note is after the edit or, if its document is gone, where it was.
func (n note) line() int {
	node := n.document.Written
	if node == nil {
		return n.document.before.Pos.Line
	}
	line := node.Pos.Line
	for _, key := range n.path {
		if pair, found := node.Find(key); found {
			line, node = pair.Pos.Line, pair.Value
		}
	}
	return line
}

// Package yamledit changes YAML files that people wrote, and leaves the text of all that did not change as it is.
//
// A caller changes the tree of a Document, and asks its File for the new text. An entry whose value is still the same
// keeps its lines. One that has changed keeps its comments, and is printed anew. One that comes from another document
// brings its lines along. The result is parsed again, and is used only if it means exactly what the trees say.
package yamledit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// File is a YAML or JSON file whose documents are mappings.
type File struct {
	Path string
	// Documents may gain one that was parsed from other text.
	Documents []*Document
	// Step is the number of spaces by which the file indents one level.
	Step int

	encoding               encoding.Encoding
	byteOrderMark, newline string
	// lines have their line ends. tail is those after the last document.
	lines, tail []string
	// entries has the entries of block mappings by their first line.
	entries map[int]*entry
}

// Document is one document of a File.
type Document struct {
	// Node is the content, for the caller to change. Set it to nil to remove the document.
	Node *yamldoc.Node
	// Written is the content as File.Bytes wrote it, with its new positions.
	Written *yamldoc.Node

	// head is the lines before the first key, with the `---`. foot is the comments after the last entry.
	head, foot []string
	root       *entry
	borrowed   []*entry
}

const byteOrderMark = "\ufeff"

var (
	lineEnd = regexp.MustCompile(`\r\n|\r|\n`)
	// yamlLine ends at all that the YAML library counts as a line end, so that its line numbers fit.
	yamlLine      = regexp.MustCompile(`[^\n\x{85}\x{2028}\x{2029}]*(?s:.)`)
	documentStart = regexp.MustCompile(`^---\s`)
	documentEnd   = regexp.MustCompile(`^(---|\.\.\.)\s`)
)

// Parse reads a file.
func Parse(path string, data []byte) (*File, error) {
	nodes, ok := parse(path, data)
	f := &File{Path: path, encoding: yamldoc.Encoding(data), newline: "\n", entries: map[int]*entry{}}
	saved, err := f.encoding.NewDecoder().String(string(data))
	if !ok || err != nil {
		return nil, fmt.Errorf("%s is not valid YAML", path)
	}
	if end := lineEnd.FindString(saved); end != "" {
		f.newline = end
	}
	if strings.HasPrefix(saved, byteOrderMark) {
		f.byteOrderMark = byteOrderMark
	}
	text := yamldoc.Decode(data)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	syntax := make([]*yaml.Node, len(nodes))
	if yamldoc.IsJSON(text) {
		f.lines = slices.Collect(strings.Lines(text))
	} else {
		f.lines, syntax = yamlLine.FindAllString(text, -1), syntaxOf(text)
	}
	f.splitDocuments(nodes, syntax)
	if f.Step == 0 {
		f.Step = 2
	}
	return f, nil
}

func parse(path string, data []byte) (documents []*yamldoc.Node, ok bool) {
	var diags diag.List
	documents, _ = yamldoc.Parse(path, data, yamldoc.Spec, diag.Sources{}, &diags)
	return documents, diags.Errors() == 0
}

// syntaxOf returns the documents that are not empty as the YAML library has them, with styles, anchors and aliases.
func syntaxOf(text string) []*yaml.Node {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return documents
		}
		if content := document.Content[0]; content.ShortTag() != "!!null" {
			documents = append(documents, content)
		}
	}
}

func (f *File) splitDocuments(nodes []*yamldoc.Node, syntax []*yaml.Node) {
	done := 0
	for i, node := range nodes {
		root := &entry{value: node, syntax: syntax[i], line: node.Pos.Line}
		if isBlock(root.syntax) {
			root.line = root.syntax.Content[0].Line
		}
		end, limit := root.line, len(f.lines)
		if i+1 < len(nodes) {
			limit = nodes[i+1].Pos.Line - 1
		}
		for end < limit && !documentEnd.MatchString(f.lines[end]) {
			end++
		}
		foot := f.commentsBefore(end, root.line, 0)
		root.text = f.lines[root.line-1 : foot]
		f.split(root)
		f.Documents = append(f.Documents, &Document{
			Node: node.Clone(), root: root,
			head: f.lines[min(done, root.line-1) : root.line-1], foot: f.lines[foot:end],
		})
		done = end
	}
	f.tail = f.lines[done:]
}

// Changed reports whether a document was changed, added or removed.
func (f *File) Changed() bool {
	return slices.ContainsFunc(f.Documents, func(d *Document) bool {
		return d.root.value.Pos.File != f.Path || len(d.borrowed) > 0 || !same(d.Node, d.root.value)
	})
}

// Bytes returns the file with its changes, in the encoding and with the line ends in which it was saved.
func (f *File) Bytes() ([]byte, error) {
	documents := slices.DeleteFunc(slices.Clone(f.Documents), func(d *Document) bool { return d.Node == nil })
	for _, d := range documents {
		// The printer tells values apart by their address, so none may stand in two places.
		d.Node = d.Node.Clone()
	}
	// Lines can change their meaning with what stands around them: an alias with its anchor, and a block scalar with
	// the empty lines after it. Such values are found by reading the result, and printed anew in the next round.
	for misread := map[*yamldoc.Node]bool{}; ; {
		text := newPrinter(f, misread).file()
		written, ok := parse(f.Path, []byte(text))
		known, right := len(misread), ok && len(written) == len(documents)
		for i := 0; ok && len(written) == len(documents) && i < len(written); i++ {
			documents[i].Written = written[i]
			right = !markDifferences(documents[i].Node, written[i], misread) && right
		}
		if right {
			return f.encoding.NewEncoder().Bytes([]byte(f.byteOrderMark + strings.ReplaceAll(text, "\n", f.newline)))
		}
		if len(misread) == known {
			return nil, fmt.Errorf("%s: the edit would change what the lines around it mean: make it by hand", f.Path)
		}
	}
}

// IsFlow reports whether the whole document stands in braces, as JSON does.
func (d *Document) IsFlow() bool { return d.root.children == nil }

// Borrow says that the entry at a path comes from another document, wholly or in part. Its comments come along, and
// so do its lines wherever the values are the same.
func (d *Document) Borrow(from *Document, path ...string) {
	if part := from.root.only(path); part != nil {
		d.borrowed = append(d.borrowed, part)
	}
}

// DropComments lets the comments of the entry at a path go if it is deleted or made null.
// Those of other deleted entries stay.
func (d *Document) DropComments(path ...string) {
	e := d.root
	for _, key := range path {
		e = e.child(key)
	}
	if e != nil {
		e.dropsComments = true
	}
}

// Renamed gives the entry on a line of f the comments of the entry that it replaces, on a line of another file.
func (f *File) Renamed(line int, from *File, fromLine int) {
	if now, old := f.entries[line], from.entries[fromLine]; now != nil && old != nil && now != old {
		now.replaces = append(now.replaces, old)
	}
}

// same reports whether two values are equal, and would also be where their text counts, as in `version: 1.10`.
func same(a, b *yamldoc.Node) bool {
	return a != nil && b != nil && !markDifferences(a, b, nil)
}

// markDifferences reports whether two values differ, and marks the parts of want in which they do. marks may be nil.
func markDifferences(want, got *yamldoc.Node, marks map[*yamldoc.Node]bool) bool {
	differs := got == nil || want.Kind != got.Kind || want.Value != got.Value || want.String() != got.String() ||
		len(want.Pairs) != len(got.Pairs) || len(want.Items) != len(got.Items)
	for _, pair := range want.Pairs {
		differs = markDifferences(pair.Value, got.Get(pair.Key), marks) || differs
	}
	for i, item := range want.Items[:min(len(want.Items), len(got.Elements()))] {
		differs = markDifferences(item, got.Items[i], marks) || differs
	}
	if differs && marks != nil {
		marks[want] = true
	}
	return differs
}

package scaffold

import (
	"regexp"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// document is a document of a spec file that may be written anew, with its comments and the style of its entries.
type document struct {
	file  *specFile
	index int
	// node is the content. It is nil once the document is removed.
	node      *yamldoc.Node
	rewritten bool
	// from and to bound the text, from its first key to its last line.
	from, to int
	// lenders are the documents from which entries have come, with their comments.
	lenders []*document
	// syntax caches parse.
	syntax *yaml.Node
}

func newDocument(file *specFile, index int) *document {
	documents := file.documents()
	d := &document{file: file, index: index, node: documents[index].Clone(), to: len(file.text)}
	starts := file.lineStarts()
	first := d.node.Pos.Line
	if len(d.node.Pairs) > 0 && !file.isJSON() && !flowStart.MatchString(file.text[file.offset(d.node.Pos):]) {
		first = d.node.Pairs[0].Pos.Line
	}
	d.from = file.offset(diag.Pos{Line: first, Column: 1})
	for _, l := range file.split()[first:] {
		if l.margin == 0 && marker.MatchString(l.content) || index+1 < len(documents) && l.number == documents[index+1].Pos.Line {
			d.to = starts[l.number-1]
			break
		}
	}
	return d
}

// versionKeys are the keys of a document that go with its version. The others are the whole spec's.
var versionKeys = []string{"group", "version", "description", "extends", "internal", "imports", "go", "guards", "gate", "waive", "kinds", "types"}

// inherit states what the document has had from those of the version that it extends.
func (d *document) inherit(base []*document) {
	for _, from := range base {
		paths := [][]string{{"guards"}, {"go", "pointer"}, {"go", "omitEmpty"}, {"go", "markers"}, {"go", "omit"}, {"go", "conversionPackage"}}
		for _, alias := range from.node.Get("imports").Keys() {
			paths = append(paths, []string{"imports", alias})
		}
		paths = append(paths, []string{"internal"}, []string{"waive"})
		for _, path := range paths {
			if value := from.node.Get(path...); value != nil && d.node.Get(path...) == nil {
				d.node.Ensure(path[:len(path)-1]...).Set(path[len(path)-1], value)
			}
		}
	}
}

// remove takes out the document, but for the keys of the whole spec. Those go to next, if it is not nil.
func (d *document) remove(next *document) {
	d.rewritten = true
	for _, key := range versionKeys {
		d.node.Delete(key)
	}
	if next != nil {
		next.node.Pairs = slices.Concat(d.node.Pairs, slices.DeleteFunc(next.node.Pairs, func(pair yamldoc.Pair) bool { return d.node.Get(pair.Key) != nil }))
		next.lenders = append(slices.Clip(next.lenders), d)
	}
	if next != nil || len(d.node.Pairs) == 0 || d.index > 0 {
		d.node = nil
	}
}

var documentStart = regexp.MustCompile(`(?m)^---[ \t]*\r?\n`)

// save puts the new text into the edit. Later documents of the file must have been saved.
func (d *document) save(edit *Edit, message string) error {
	if !d.rewritten {
		return nil
	}
	file, err := edit.open(d.file.path)
	if err != nil {
		return err
	}
	change := splice{from: d.from, to: d.to}
	before, after := documentStart.FindAllStringIndex(file.text[:d.from], -1), documentStart.FindStringIndex(file.text[d.to:])
	switch {
	case d.node != nil && file.isJSON():
		change.text = indentedJSON(jsonval.Text(d.node))
	case d.node != nil:
		if change.text, err = d.yaml(); err != nil {
			return err
		}
	case d.index > 0 && len(before) > 0:
		// The comments above its first key go with it. Those at the top of the file are the file's.
		change.from = before[len(before)-1][0]
	case after != nil && after[0] == 0:
		change.to += after[1]
		// The first document's line for editors now stands above the next one.
		if own := modeline.FindString(file.text[:d.from]); own != "" && strings.HasPrefix(file.text[change.to:], own+file.newline) {
			change.to += len(own + file.newline)
		}
	}
	edited := file.with(change)
	edited.marks = append(edited.marks, mark{offset: change.from, message: message})
	*file = *edited
	return nil
}

package scaffold

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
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

// parse returns the document as the YAML library has it, with comments.
func (d *document) parse() *yaml.Node {
	if d.syntax == nil {
		d.syntax = &yaml.Node{}
		_ = yaml.Unmarshal([]byte(lineEnd.ReplaceAllString(d.file.text[d.from:d.to], "\n")), d.syntax) // The spec has loaded.
	}
	return d.syntax
}

func (d *document) yaml() (string, error) {
	var originals []*yaml.Node
	for _, from := range append([]*document{d}, d.lenders...) {
		originals = append(originals, from.parse().Content...)
	}
	root := restyle(d.node, originals)
	root.Style = 0
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(starterStep)
	if err := errors.Join(encoder.Encode(root), encoder.Close()); err != nil {
		return "", err
	}
	// A comment on an entry that is no longer needed may still say something.
	written := text.String()
	for _, comment := range comments(nil, d.parse()) {
		if !strings.Contains(written, comment) {
			written += comment + "\n"
		}
	}
	return written, nil
}

func comments(lines []string, node *yaml.Node) []string {
	for line := range strings.Lines(node.HeadComment + "\n" + node.LineComment + "\n" + node.FootComment) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	for _, child := range node.Content {
		lines = comments(lines, child)
	}
	return lines
}

// restyle returns a value with the comments of the nodes that stood at its place, and the style of the first of them.
func restyle(value *yamldoc.Node, originals []*yaml.Node) *yaml.Node {
	for i, original := range originals {
		originals[i] = cmp.Or(original.Alias, original)
	}
	node := &yaml.Node{}
	switch value.Kind {
	case yamldoc.Mapping:
		node.Kind = yaml.MappingNode
		for _, pair := range value.Pairs {
			keys, values := entriesOf(originals, pair.Key)
			key := withComments(restyleScalar(pair.Key, keys), keys)
			inner := restyle(pair.Value, values)
			// The library has no place for a comment between a key and its block, but on the key.
			if inner.Kind != yaml.ScalarNode && inner.Style&yaml.FlowStyle == 0 {
				key.LineComment, inner.LineComment = strings.TrimSpace(key.LineComment+" "+inner.LineComment), ""
			} else {
				inner.LineComment, key.LineComment = strings.TrimSpace(key.LineComment+" "+inner.LineComment), ""
			}
			node.Content = append(node.Content, key, inner)
		}
	case yamldoc.Sequence:
		node.Kind = yaml.SequenceNode
		// A list replaces a list, so only the first one is where the items come from.
		for i, item := range value.Items {
			var items []*yaml.Node
			if len(originals) > 0 && originals[0].Kind == yaml.SequenceNode && i < len(originals[0].Content) {
				items = append(items, originals[0].Content[i])
			}
			node.Content = append(node.Content, restyle(item, items))
		}
	default:
		node = restyleScalar(value.Value, slices.DeleteFunc(slices.Clone(originals), func(o *yaml.Node) bool { return o.Value != value.Text }))
	}
	isBlock := func(o *yaml.Node) bool { return o.Kind == node.Kind && o.Style&yaml.FlowStyle == 0 }
	isFlow := func(o *yaml.Node) bool { return o.Kind == node.Kind && !isBlock(o) }
	if slices.ContainsFunc(originals, isFlow) && !slices.ContainsFunc(originals, isBlock) && comments(nil, node) == nil {
		node.Style = yaml.FlowStyle
	}
	return withComments(node, originals)
}

// restyleScalar returns a value as it was written, if it was.
func restyleScalar(value any, originals []*yaml.Node) *yaml.Node {
	if len(originals) > 0 && originals[0].Kind == yaml.ScalarNode {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: originals[0].Style, Tag: originals[0].Tag, Value: originals[0].Value}
	}
	node := &yaml.Node{}
	_ = node.Encode(value) // A scalar always has a YAML form.
	return node
}

func entriesOf(mappings []*yaml.Node, key string) (keys, values []*yaml.Node) {
	for _, mapping := range mappings {
		for i := 0; mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == key {
				keys, values = append(keys, mapping.Content[i]), append(values, mapping.Content[i+1])
			}
		}
	}
	return keys, values
}

func withComments(node *yaml.Node, originals []*yaml.Node) *yaml.Node {
	add := func(to *string, comment, separator string) {
		if !strings.Contains(*to, comment) {
			*to = strings.TrimPrefix(*to+separator+comment, separator)
		}
	}
	for _, original := range slices.Backward(originals) {
		add(&node.HeadComment, original.HeadComment, "\n")
		add(&node.LineComment, original.LineComment, " ")
		add(&node.FootComment, original.FootComment, "\n")
	}
	return node
}

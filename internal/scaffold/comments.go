package scaffold

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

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

package yamldoc

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

const (
	lineWidth = 120
	// narrowestText keeps deeply nested text readable.
	narrowestText = 60
	// longestKey is below YAML's limit for a key without the ? mark.
	longestKey = 1000
	// unlimited is the room of a value that must stand on one line.
	unlimited = math.MaxInt
)

// Layout writes nodes as a person would: keys keep their order, and short collections stand on one line.
// It is for files that people edit. Marshal is for generated ones, which must match controller-gen's.
type Layout struct {
	// Spaced names the top-level keys whose entries are set apart by empty lines.
	Spaced []string
	// Block names the keys whose entries each get a line, however short they are.
	Block []string
	// AsWritten writes a scalar that had no quotes by its Text, so that `1.10` and `yes` stay what they were.
	AsWritten bool
}

// Print writes mappings as one YAML stream.
func (l Layout) Print(documents ...*Node) []byte {
	p := printer{Layout: l}
	for i, document := range documents {
		if i > 0 {
			p.out.WriteString("---\n")
		}
		p.document(document)
	}
	return p.out.Bytes()
}

// Flow writes a node on one line, however long.
func (l Layout) Flow(node *Node) string {
	line, _ := l.flow(node, unlimited)
	return line
}

// Entry writes one entry of a block mapping, at an indentation.
func (l Layout) Entry(pair Pair, indent int) string {
	p := printer{Layout: l}
	p.indent(indent)
	p.pair(pair, indent)
	return p.out.String()
}

type printer struct {
	Layout
	out bytes.Buffer
}

func (p *printer) document(node *Node) {
	for i, pair := range node.Pairs {
		if !slices.Contains(p.Spaced, pair.Key) || len(pair.Value.Pairs) == 0 {
			p.pair(pair, 0)
			continue
		}
		if i > 0 {
			p.out.WriteByte('\n')
		}
		p.out.WriteString(pair.Key + ":\n")
		for j, declaration := range pair.Value.Pairs {
			if j > 0 {
				p.out.WriteByte('\n')
			}
			p.indent(2)
			p.pair(declaration, 2)
		}
	}
}

func (p *printer) indent(width int) { p.out.WriteString(strings.Repeat(" ", width)) }

// pair writes an entry of a block mapping. The line is already indented.
func (p *printer) pair(pair Pair, indent int) {
	key := Quote(pair.Key, false)
	if len(key) > longestKey {
		key = "? " + key + "\n" + strings.Repeat(" ", indent)
	}
	p.out.WriteString(key + ":")
	if p.inline(pair.Value, lineWidth-indent-len(key)-2, indent+2, !p.staysBlock(pair)) {
		return
	}
	p.out.WriteByte('\n')
	p.indent(indent + 2)
	p.block(pair.Value, indent+2)
}

func (l Layout) staysBlock(pair Pair) bool {
	return slices.Contains(l.Block, pair.Key) && len(pair.Value.Pairs)+len(pair.Value.Items) > 0
}

// inline writes a value that starts on the current line, if it is a scalar or a short collection.
func (p *printer) inline(node *Node, room, indent int, mayFlow bool) bool {
	if node.Kind != Scalar {
		line, fits := p.flow(node, max(room, len("{}")))
		if fits && mayFlow {
			p.out.WriteString(" " + line + "\n")
		}
		return fits && mayFlow
	}
	value, _ := node.Value.(string)
	header, lines := blockText(value, room, indent)
	if header == "" {
		header = p.scalar(node, false)
	}
	p.out.WriteString(" " + header + "\n")
	for _, line := range lines {
		if line != "" {
			p.indent(indent)
		}
		p.out.WriteString(line + "\n")
	}
	return true
}

// block writes a collection that is not empty. The first line is already indented.
func (p *printer) block(node *Node, indent int) {
	for i, pair := range node.Pairs {
		if i > 0 {
			p.indent(indent)
		}
		p.pair(pair, indent)
	}
	for i, item := range node.Items {
		if i > 0 {
			p.indent(indent)
		}
		p.out.WriteByte('-')
		if !p.inline(item, lineWidth-indent-2, indent+2, true) {
			p.out.WriteByte(' ')
			p.block(item, indent+2)
		}
	}
}

// flow writes a value on one line, and reports whether that fits the room and is easy to read.
func (l Layout) flow(node *Node, room int) (string, bool) {
	if node.Kind == Scalar {
		value, _ := node.Value.(string)
		if len(value) > room || room != unlimited && strings.Contains(value, "\n") {
			return "", false
		}
		return l.scalar(node, true), true
	}
	var parts []string
	add := func(prefix string, value *Node) bool {
		part, fits := l.flow(value, room)
		parts = append(parts, prefix+part)
		if room != unlimited {
			room -= len(prefix) + len(part) + len(", ")
		}
		return fits && room >= 0
	}
	for _, pair := range node.Pairs {
		if l.staysBlock(pair) || !add(Quote(pair.Key, true)+": ", pair.Value) {
			return "", false
		}
	}
	for _, item := range node.Items {
		if !add("", item) {
			return "", false
		}
	}
	if node.Kind == Mapping {
		return "{" + strings.Join(parts, ", ") + "}", true
	}
	return "[" + strings.Join(parts, ", ") + "]", true
}

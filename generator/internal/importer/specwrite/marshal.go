// Package specwrite turns spec documents into the files that a person would have written, and saves them.
package specwrite

import (
	"bytes"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
)

const (
	lineWidth = 120
	// narrowestText keeps deeply nested text readable.
	narrowestText = 60
	// longestKey is below YAML's limit for a key without the ? mark.
	longestKey = 1000
)

// Marshal writes spec documents as one YAML stream. The keys of kinds and schemas are put in their usual order,
// and a schema that only has a type becomes the bare type. Names and all other keys keep their order.
// A scalar is written by its Value. The nodes are not changed.
func Marshal(documents ...*yamldoc.Node) []byte {
	var p printer
	for i, document := range documents {
		if i > 0 {
			p.out.WriteString("---\n")
		}
		p.document(tidyDocument(document))
	}
	return p.out.Bytes()
}

type printer struct{ out bytes.Buffer }

// document sets each kind and type apart with an empty line.
func (p *printer) document(node *yamldoc.Node) {
	for i, pair := range node.Pairs {
		if !isDeclarations(pair.Key) || len(pair.Value.Pairs) == 0 {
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

func isDeclarations(key string) bool { return key == "kinds" || key == "types" }

func (p *printer) indent(width int) { p.out.WriteString(strings.Repeat(" ", width)) }

// pair writes an entry of a block mapping. The line is already indented.
func (p *printer) pair(pair yamldoc.Pair, indent int) {
	key := text(pair.Key, false)
	if len(key) > longestKey {
		key = "? " + key + "\n" + strings.Repeat(" ", indent)
	}
	p.out.WriteString(key + ":")
	if p.inline(pair.Value, lineWidth-indent-len(key)-2, indent+2, !staysBlock(pair)) {
		return
	}
	p.out.WriteByte('\n')
	p.indent(indent + 2)
	p.block(pair.Value, indent+2)
}

// staysBlock reports whether a value is a list of things that people add to, one on each line.
func staysBlock(pair yamldoc.Pair) bool {
	switch pair.Key {
	case "properties", "include", "imports", "validations", "printerColumns", "waive":
		return len(pair.Value.Pairs)+len(pair.Value.Items) > 0
	}
	return false
}

// inline writes a value that starts on the current line, if it is a scalar or a short collection.
func (p *printer) inline(node *yamldoc.Node, room, indent int, mayFlow bool) bool {
	if node.Kind != yamldoc.Scalar {
		line, fits := flow(node, max(room, len("{}")))
		if fits && mayFlow {
			p.out.WriteString(" " + line + "\n")
		}
		return fits && mayFlow
	}
	value, _ := node.Value.(string)
	header, lines := blockText(value, room, indent)
	if header == "" {
		header = scalar(node, false)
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
func (p *printer) block(node *yamldoc.Node, indent int) {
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
func flow(node *yamldoc.Node, room int) (string, bool) {
	if node.Kind == yamldoc.Scalar {
		if value, _ := node.Value.(string); len(value) > room || strings.Contains(value, "\n") {
			return "", false
		}
		return scalar(node, true), true
	}
	var parts []string
	add := func(prefix string, value *yamldoc.Node) bool {
		part, fits := flow(value, room)
		parts = append(parts, prefix+part)
		room -= len(prefix) + len(part) + len(", ")
		return fits && room >= 0
	}
	for _, pair := range node.Pairs {
		if staysBlock(pair) || !add(text(pair.Key, true)+": ", pair.Value) {
			return "", false
		}
	}
	for _, item := range node.Items {
		if !add("", item) {
			return "", false
		}
	}
	if node.Kind == yamldoc.Mapping {
		return "{" + strings.Join(parts, ", ") + "}", true
	}
	return "[" + strings.Join(parts, ", ") + "]", true
}

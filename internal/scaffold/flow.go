package scaffold

import (
	"encoding/json"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// parseEntry reads starter text, which is always one mapping.
func parseEntry(text string) *yamldoc.Node {
	nodes, _ := yamldoc.Parse("", []byte(text), yamldoc.Spec, diag.Sources{}, new(diag.List))
	return nodes[0]
}

// flow returns starter text on one line, as it stands between braces in this file.
func (s *specFile) flow(text string) string {
	braced := yamldoc.Flow(parseEntry(text))
	if s.isJSON() {
		braced = jsonLine(parseEntry(text))
	}
	return braced[1 : len(braced)-1]
}

// jsonLine writes a node as JSON on one line, with a space after each colon and comma.
func jsonLine(node *yamldoc.Node) string {
	var parts []string
	for _, pair := range node.Pairs {
		parts = append(parts, jsonval.Text(pair.Key)+": "+jsonLine(pair.Value))
	}
	for _, item := range node.Items {
		parts = append(parts, jsonLine(item))
	}
	switch node.Kind {
	case yamldoc.Mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case yamldoc.Sequence:
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return jsonval.Text(node.Value)
}

// indentedJSON returns starter text as a document of a JSON file.
func indentedJSON(text string) string {
	out, _ := json.MarshalIndent(parseEntry(text), "", "  ") // A node always marshals.
	return string(out) + "\n"
}

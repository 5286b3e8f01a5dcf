package scaffold

import (
	"encoding/json"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// parseEntry reads starter text, which is always one mapping.
func parseEntry(text string) *yamldoc.Node {
	nodes, _ := yamldoc.Parse("", []byte(text), yamldoc.Spec, diag.Sources{}, new(diag.List))
	return nodes[0]
}

// flow returns starter text on one line, as it stands between braces in this file.
func (s *source) flow(text string) string {
	quote := scalar
	if s.isJSON() {
		quote = func(text string) string { return jsonval.Text(text) }
	}
	braced := flowText(parseEntry(text), quote)
	return braced[1 : len(braced)-1]
}

func flowText(node *yamldoc.Node, quote func(string) string) string {
	var parts []string
	switch node.Kind {
	case yamldoc.Mapping:
		for _, pair := range node.Pairs {
			parts = append(parts, quote(pair.Key)+": "+flowText(pair.Value, quote))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yamldoc.Sequence:
		for _, item := range node.Items {
			parts = append(parts, flowText(item, quote))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		if text, isText := node.Value.(string); isText {
			return quote(text)
		}
		return node.Text
	}
}

// indentedJSON returns starter text as a document of a JSON file.
func indentedJSON(text string) string {
	out, _ := json.MarshalIndent(parseEntry(text), "", "  ") // A node always marshals.
	return string(out) + "\n"
}

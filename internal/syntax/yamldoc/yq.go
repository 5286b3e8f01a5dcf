package yamldoc

import (
	"bytes"
	"strings"

	"go.yaml.in/yaml/v3"
)

// AsYQ lays out a document from Marshal as yq does, with the same library: lists are indented, and no line is folded.
func AsYQ(document []byte) []byte {
	var root yaml.Node
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := yaml.Unmarshal(document, &root)
	if err == nil {
		quoteFragileBlocks(&root)
		err = encoder.Encode(&root)
	}
	if err != nil {
		// Marshal's output is valid YAML.
		panic(err)
	}
	return out.Bytes()
}

// quoteFragileBlocks quotes the block scalars that start with white space, which the library does not write
// back exactly.
func quoteFragileBlocks(node *yaml.Node) {
	if node.Style == yaml.LiteralStyle && strings.TrimSpace(node.Value[:1]) == "" {
		node.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteFragileBlocks(child)
	}
}

// Package specwrite takes spec documents, and gives the files that a person would have written. It also saves them.
package specwrite

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

var layout = yamldoc.Layout{
	Spaced: []string{"kinds", "types"},
	Block:  []string{"properties", "include", "imports", "validations", "printerColumns"},
}

// Marshal writes spec documents as one YAML stream. The keys of kinds and schemas are put in their usual order,
// and a schema that only has a type becomes the bare type. Names and all other keys keep their order.
// A scalar is written by its Value. The nodes are not changed.
func Marshal(documents ...*yamldoc.Node) []byte {
	tidy := make([]*yamldoc.Node, len(documents))
	for i, document := range documents {
		tidy[i] = tidyDocument(document)
	}
	return layout.Print(tidy...)
}

func isDeclarations(key string) bool { return slices.Contains(layout.Spaced, key) }

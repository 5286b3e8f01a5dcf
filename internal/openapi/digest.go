package openapi

import (
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// Digest returns a hash of all that the CRD holds.
func (c *CRD) Digest() string {
	known, content := digests{}, appendText(nil, jsonval.Text(&c.CustomResourceDefinition))
	for _, version := range c.Spec.Versions {
		content = appendText(content, known.of(c.Schemas[version.Name]))
	}
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

// Digest returns a hash of all that the schema holds.
func (s *Schema) Digest() string { return fmt.Sprintf("%x", digests{}.of(s)) }

// digests has the hashes of the schemas that have been seen, so that a shared subtree is read once.
type digests map[*Schema]string

func (d digests) of(s *Schema) string {
	if digest, known := d[s]; known || s == nil {
		return digest
	}
	content := appendText(nil, d.of(s.Items), d.of(s.AdditionalProperties), strconv.FormatBool(s.Properties == nil))
	for name, value := range s.Keywords() {
		// Descriptions are most of a CRD, and need no escapes here.
		if text, isText := value.(string); isText {
			content = appendText(content, "text", name, text)
		} else {
			content = appendText(content, "JSON", name, jsonval.Text(value))
		}
	}
	for _, name := range s.PropertyNames() {
		content = appendText(content, "property", name, d.of(s.Properties[name]))
	}
	sum := sha256.Sum256(content)
	d[s] = string(sum[:])
	return d[s]
}

// appendText puts its length before each text, so that no two lists of texts give the same bytes.
func appendText(content []byte, texts ...string) []byte {
	for _, text := range texts {
		content = strconv.AppendInt(content, int64(len(text)), 10)
		content = append(append(content, ':'), text...)
	}
	return content
}

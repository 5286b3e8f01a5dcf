package cli

import (
	"github.com/kindsmith/kindsmith/generator/internal/output"
	"github.com/kindsmith/kindsmith/generator/internal/scaffold/specschema"
)

// Schema writes the JSON Schema of the spec format to a file, or prints it if path is empty.
func (s *Session) Schema(path string) error {
	schema, err := specschema.JSONSchema()
	if err != nil {
		return err
	}
	if path != "" {
		return output.Replace(path, schema)
	}
	_, err = s.Stdout.Write(schema)
	return err
}

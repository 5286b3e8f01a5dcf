package cli

import (
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/scaffold/specschema"
)

// Schema writes the JSON Schema of the spec format to a file, or prints it if path is empty.
func (s *Session) Schema(path string) error { return s.writeSchema(path, specschema.JSONSchema) }

// TestsSchema is Schema for the format of API tests.
func (s *Session) TestsSchema(path string) error {
	return s.writeSchema(path, specschema.TestsJSONSchema)
}

func (s *Session) writeSchema(path string, build func() ([]byte, error)) error {
	schema, err := build()
	if err != nil {
		return err
	}
	if path != "" {
		return output.Replace(path, schema)
	}
	_, err = s.Stdout.Write(schema)
	return err
}

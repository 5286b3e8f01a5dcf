package server

import (
	"context"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
	"github.com/kindsmith/kindsmith/internal/openapi"
)

// Schema is a version's compiled schema, or a part of it.
type Schema writepath.Schema

// CompilePart compiles the schema of a value that is not a whole object.
func CompilePart(schema *openapi.Schema) (*Schema, error) {
	compiled, err := writepath.CompilePart(schema.V1())
	return (*Schema)(compiled), err
}

// Property returns the schema of a property, or nil.
func (s *Schema) Property(name string) *Schema { return (*Schema)(s.compiled().Property(name)) }

// Element returns the schema of a list's items or a map's values, or nil.
func (s *Schema) Element() *Schema { return (*Schema)(s.compiled().Element()) }

// Check validates a part of a new object on its own, with its defaults filled in. Paths are relative to it.
func (s *Schema) Check(value any) []Problem {
	return toProblems(s.compiled().Check(context.Background(), value))
}

func (s *Schema) compiled() *writepath.Schema { return (*writepath.Schema)(s) }

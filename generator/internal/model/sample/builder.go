// Package sample takes a kind with its schema, and gives objects that the server accepts, and values near them.
//
// It builds values from the leaves up, and validates each with the API server's own code. So every sample is valid,
// and a failure can be reported at its position in the spec.
package sample

import (
	"fmt"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/openapi/server"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// Builder makes the objects of one version of a kind. They share their parts, and must not be changed.
type Builder struct {
	kind      *model.Kind
	schema    *openapi.Schema
	validator *server.Validator
	compiled  *server.Schema
	diags     *diag.List
	// roots has the node of a whole object, without and with status.
	roots map[bool]*node
}

// NewBuilder returns a Builder that warns in diags where it finds no valid value.
func NewBuilder(kind *model.Kind, schema *openapi.Schema, validator *server.Validator, diags *diag.List) (*Builder, error) {
	compiled, err := validator.Schema(kind.Version())
	return &Builder{kind, schema, validator, compiled, diags, map[bool]*node{}}, err
}

func (b *Builder) root(withStatus bool) *node {
	if b.roots[withStatus] == nil {
		b.roots[withStatus] = b.newRoot(withStatus)
	}
	return b.roots[withStatus]
}

// Minimal returns an object with only what is required, or nil if there is none.
func (b *Builder) Minimal() jsonval.Object {
	return jsonval.Get[jsonval.Object](b.root(false).value(minimal).value)
}

// Samples returns the minimal object, and one with as many fields as the rules allow. Both are nil if there is none.
func (b *Builder) Samples() (least, most jsonval.Object) {
	if found := b.root(false).value(minimal); !found.ok() {
		found.report(fmt.Sprintf("%s %s has no samples", b.kind.Resource.Kind, b.kind.Version()))
		return nil, nil
	}
	return b.Minimal(), jsonval.Get[jsonval.Object](b.root(false).value(full).value)
}

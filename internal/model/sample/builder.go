package sample

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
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
func NewBuilder(
	kind *model.Kind, schema *openapi.Schema, validator *server.Validator, diags *diag.List,
) (*Builder, error) {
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
	most = jsonval.Get[jsonval.Object](b.root(false).value(full).value)
	if !b.hasTransitionRules() {
		return b.Minimal(), most
	}
	return b.shrink(most, most, b.Minimal(), nil), most
}

// shrink brings the value at a path of object as near to least as it can, while the result and most can still be
// updated to each other. The result therefore keeps the optional fields that cannot be set after creation.
func (b *Builder) shrink(object, most jsonval.Object, least any, path []string) jsonval.Object {
	if candidate := replacedField(object, path, least); b.canUpdateEitherWay(candidate, most) {
		return candidate
	}
	for _, name := range jsonval.Keys(jsonval.Get[jsonval.Object](object, path...)) {
		inner, at := jsonval.Get[any](least, name), append(slices.Clip(path), name)
		if !jsonval.Equal(inner, jsonval.Get[any](object, at...)) {
			object = b.shrink(object, most, inner, at)
		}
	}
	return object
}

func (b *Builder) hasTransitionRules() (found bool) {
	usesOldSelf := func(rule openapi.Rule) bool { return strings.Contains(rule.Rule, "oldSelf") }
	b.schema.Walk(func(_ openapi.Path, s *openapi.Schema) bool {
		found = found || slices.ContainsFunc(s.Rules, usesOldSelf)
		return !found
	})
	return found
}

func (b *Builder) canUpdateEitherWay(one, other jsonval.Object) bool {
	first, second := b.validator.Create(one), b.validator.Create(other)
	return first.Accepted() && second.Accepted() &&
		b.validator.Update(other, first.Stored).Accepted() && b.validator.Update(one, second.Stored).Accepted()
}

// replacedField returns a copy of an object with another value at a path, or for nil without one.
func replacedField(object jsonval.Object, path []string, value any) jsonval.Object {
	switch {
	case len(path) == 0:
		return jsonval.Get[jsonval.Object](value)
	case len(path) > 1:
		return with(object, path[0], replacedField(jsonval.Get[jsonval.Object](object[path[0]]), path[1:], value))
	case value == nil:
		return without(object, path[0])
	}
	return with(object, path[0], value)
}

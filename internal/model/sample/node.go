package sample

import (
	"cmp"
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
)

// largeType is the number of schemas above which a type of another Go package is abridged. A sample with every field
// of a pod would bury the kind's own fields.
const largeType = 40

// node is one position in a CRD's schema, with the values found for it so far.
type node struct {
	// name is the name of the nearest property.
	name   string
	path   openapi.Path
	pos    diag.Pos
	schema *openapi.Schema
	// compiled is the schema as the server validates it. It is nil for a preserved unknown field.
	compiled *server.Schema
	// declared is the schema as the spec declares it, or nil if it does not.
	declared *model.Schema
	// validate returns the problems that the server finds in a value.
	validate func(any) []server.Problem
	required []string
	hints    hints
	// abridged is set inside a large external type, where the full sample has only the abridgedFields.
	abridged bool
	diags    *diag.List

	properties map[string]*node
	items      *node
	// parts caches split. isPart is set on its results.
	parts  []*node
	isPart bool
	// found caches the result for each variant.
	found [2]*result
	// accepted caches, by its JSON, whether a scalar is valid. A search proposes the same ones many times.
	accepted map[string]bool
}

// result is a valid value, which is shared and never changed, or the reason why none was found.
type result struct {
	value any
	// failedAt is the deepest node without a value, and problem is the server's message about the first try.
	failedAt *node
	problem  string
}

func (r *result) ok() bool { return r.failedAt == nil }

func (n *node) fail(problems []server.Problem) *result {
	failure := &result{failedAt: n}
	if len(problems) > 0 {
		failure.problem = problems[0].Message
	}
	return failure
}

// under completes a node that has only its name, path and schemas, as a child of parent. It returns n.
func (n *node) under(parent *node) *node {
	n.pos, n.abridged, n.diags = parent.pos, parent.abridged, parent.diags
	n.properties, n.accepted = map[string]*node{}, map[string]bool{}
	n.validate = func(any) []server.Problem { return nil }
	if n.compiled != nil {
		n.validate = n.compiled.Check
	}
	if n.declared != nil {
		n.pos = n.declared.Pos.Or(n.pos)
		n.abridged = n.abridged || isLargeAndExternal(n.declared)
	}
	n.required, n.hints = slices.Clone(n.schema.Required), hintsOf(n.schema)
	if n.schema.EmbeddedResource {
		n.required = append(n.required, "apiVersion", "kind")
	}
	return n
}

func isLargeAndExternal(declared *model.Schema) bool {
	for s := declared; s != nil; s = s.Base {
		if s.Type != nil && cmp.Or(s.Type.PartialOf, s.Type).Package.External {
			seen := map[*model.Schema]bool{}
			s.Reach(seen, func(*model.Schema) {})
			return len(seen) > largeType
		}
	}
	return false
}

// property returns the node of a property, of a map's entry or of a preserved unknown field.
func (n *node) property(name string) *node {
	if n.properties[name] != nil {
		return n.properties[name]
	}
	schema := n.schema.Property(name)
	if schema == nil && n.isMap() {
		return n.element()
	}
	child := &node{name: name, path: n.path.Child(name), schema: cmp.Or(schema, &openapi.Schema{Type: "string"})}
	if n.compiled != nil {
		child.compiled = n.compiled.Property(name)
	}
	if field := n.declared.Property(name); field != nil {
		child.declared = field.Schema
	}
	n.properties[name] = child.under(n)
	return child
}

// element returns the node of a list's items or a map's values.
func (n *node) element() *node {
	if n.items != nil {
		return n.items
	}
	child := &node{
		name: n.name, path: n.path.Child(openapi.Each), declared: n.declared.Element(),
		schema: cmp.Or(n.schema.Element(), &openapi.Schema{}), compiled: n.compiled.Element(),
	}
	n.items = child.under(n)
	return child
}

func (n *node) isRoot() bool { return len(n.path) == 0 }

func (n *node) isList() bool { return n.schema.Type == "array" }

func (n *node) isMap() bool { return n.schema.AdditionalProperties != nil }

func (n *node) isObject() bool { return n.schema.Type == "object" || n.schema.Properties != nil }

func (n *node) isDeprecated() bool { return n.declared.Deprecation() != "" }

func (n *node) requires(name string) bool { return slices.Contains(n.required, name) }

func (n *node) accepts(value any) bool { return len(n.validate(value)) == 0 }

// constrained reports whether a list or an object can be invalid although all its parts are valid.
func (n *node) constrained() bool {
	s := n.schema
	limitsSize := cmp.Or(s.MinProperties, s.MaxProperties, s.MinItems, s.MaxItems) != nil
	return n.isRoot() || len(n.hints.words) > 0 || limitsSize || s.Enum != nil || s.EmbeddedResource
}

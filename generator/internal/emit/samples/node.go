package samples

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/check/resources"
	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// largeType is the number of schemas past which a type of another Go package is sketched and not filled:
// a sample with every field of a pod would bury the kind's own.
const largeType = 40

// node is a place in a CRD's schema, with the values found for it so far.
type node struct {
	// name is that of the nearest property, and path that of the node, for messages.
	name, path string
	pos        diag.Pos
	schema     jsonval.Object
	compiled   *resources.Schema
	// stated is nil where the spec has no schema of its own for the node.
	stated *model.Schema
	// check is the server's verdict on a value.
	check    func(any) []resources.Problem
	required []string
	clues    clues
	sketched bool
	diags    *diag.List

	properties map[string]*node
	items      *node
	found      [2]*result
	// accepted has the verdict on each scalar that was tried, by its JSON: a search proposes the same ones many times.
	accepted map[string]bool
}

// result is a valid value, which is shared and never changed, or the reason why none was found.
type result struct {
	value any
	// stuck is the deepest node without a value, and complaint what the server said about the first try.
	stuck     *node
	complaint string
}

func (r *result) ok() bool { return r.stuck == nil }

func (n *node) fail(problems []resources.Problem) *result {
	failure := &result{stuck: n}
	if len(problems) > 0 {
		failure.complaint = problems[0].Message
	}
	return failure
}

func (n *node) child(name, path string, schema any, compiled *resources.Schema, stated *model.Schema) *node {
	c := &node{
		name: name, path: path, pos: n.pos, schema: jsonval.Get[jsonval.Object](schema), compiled: compiled, stated: stated,
		check: func(any) []resources.Problem { return nil }, sketched: n.sketched, diags: n.diags, properties: map[string]*node{},
		accepted: map[string]bool{},
	}
	if compiled != nil {
		c.check = compiled.Check
	}
	if stated != nil {
		c.pos = stated.Pos.Or(n.pos)
		c.sketched = c.sketched || isLargeAndForeign(stated)
	}
	c.required, c.clues = jsonval.Strings(c.schema["required"]), cluesOf(c.schema)
	if c.schema[openapi.EmbeddedResource] == true {
		c.required = append(c.required, "apiVersion", "kind")
	}
	return c
}

func isLargeAndForeign(stated *model.Schema) bool {
	for s := stated; s != nil; s = s.Base {
		if s.Type != nil && s.Type.Package.External {
			seen := map[*model.Schema]bool{}
			s.Reach(seen, func(*model.Schema) {})
			return len(seen) > largeType
		}
	}
	return false
}

func (n *node) propertyNames() []string {
	return jsonval.Keys(jsonval.Get[jsonval.Object](n.schema["properties"]))
}

// property returns the node of a property, of a map's entry or of a preserved field.
func (n *node) property(name string) *node {
	if n.properties[name] != nil {
		return n.properties[name]
	}
	schema := jsonval.Get[any](n.schema, "properties", name)
	if schema == nil && n.isMap() {
		return n.element()
	}
	var compiled *resources.Schema
	if n.compiled != nil {
		compiled = n.compiled.Property(name)
	}
	var stated *model.Schema
	if n.stated != nil && n.stated.Property(name) != nil {
		stated = n.stated.Property(name).Schema
	}
	if schema == nil {
		schema = jsonval.Object{"type": "string"}
	}
	path := name
	if n.path != "" {
		path = n.path + "." + name
	}
	n.properties[name] = n.child(name, path, schema, compiled, stated)
	return n.properties[name]
}

// element returns the node of a list's items or a map's values.
func (n *node) element() *node {
	if n.items == nil {
		schema := n.schema["additionalProperties"]
		if n.isList() {
			schema = n.schema["items"]
		}
		var stated *model.Schema
		if n.stated != nil {
			stated = n.stated.Element()
		}
		n.items = n.child(n.name, n.path+"[*]", schema, n.compiled.Element(), stated)
	}
	return n.items
}

func (n *node) isList() bool { return n.schema["type"] == "array" }

func (n *node) isMap() bool {
	return jsonval.Get[jsonval.Object](n.schema["additionalProperties"]) != nil
}

func (n *node) isObject() bool { return n.schema["type"] == "object" || n.schema["properties"] != nil }

// isOpen reports whether an object takes keys that its schema does not name.
func (n *node) isOpen() bool {
	return n.isMap() || n.schema["additionalProperties"] == true || n.schema[openapi.PreserveUnknown] == true
}

func (n *node) requires(name string) bool { return slices.Contains(n.required, name) }

// constrained reports whether a collection can be invalid although all its parts are valid.
func (n *node) constrained() bool {
	return n.path == "" || len(n.clues.words) > 0 ||
		slices.ContainsFunc(wholeKeywords, func(keyword string) bool { return n.schema[keyword] != nil })
}

var wholeKeywords = []string{"enum", "minProperties", "maxProperties", "minItems", "maxItems", openapi.EmbeddedResource}

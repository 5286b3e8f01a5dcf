package breaking

import (
	"cmp"
	"maps"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// schemaPair is the old and the new schema at one path of a version, with the parts of the model behind them.
type schemaPair struct {
	target        target
	before, after *openapi.Schema
	// node is the value in the model. It is nil where the CRD has more detail than the model.
	node *model.Schema
	// meta is set at the root, whose apiVersion, kind and metadata the model keeps apart.
	meta map[string]*model.Schema
	// pos is the position of the value, or of its nearest parent that is written in the spec.
	pos diag.Pos
	// oldNode is the value in the old model, and oldField the Go field that holds it. Both may be nil.
	oldNode  *model.Schema
	oldField *model.Field
	// oldTop is the root's field above the value. Whether spec and status are pointers depends on what is in them.
	oldTop *model.Field
	// immutable is set if the value or one of its parents was already immutable.
	immutable bool
	sources   diag.Sources
}

func (c *comparison) rootPair(v versionPair) schemaPair {
	s := schemaPair{
		target: v.about, before: withObjectFields(v.oldSchema), after: withObjectFields(v.schema),
		node: v.kind.Type.Schema, meta: v.kind.Meta, pos: v.kind.Pos, sources: c.project.Sources,
	}
	if v.oldKind != nil {
		s.oldNode = v.oldKind.Type.Schema
	}
	return s
}

// withObjectFields adds the fields that every Kubernetes object has, whether or not its schema names them.
func withObjectFields(schema *openapi.Schema) *openapi.Schema {
	text, object := &openapi.Schema{Type: "string"}, &openapi.Schema{Type: "object"}
	schema = withProperties(schema, map[string]*openapi.Schema{"apiVersion": text, "kind": text, "metadata": object})
	metadata := withProperties(schema.Property("metadata"), map[string]*openapi.Schema{"name": text, "generateName": text})
	schema.SetProperty("metadata", metadata)
	return schema
}

// withProperties returns a copy of a schema, which may be nil, with those implied properties that it lacks.
func withProperties(schema *openapi.Schema, implied map[string]*openapi.Schema) *openapi.Schema {
	result := cmp.Or(schema, &openapi.Schema{}).Clone()
	maps.Copy(implied, result.Properties)
	result.Properties = implied
	return result
}

// posOr returns pos if it is in the spec, or else the position of the value.
func (s schemaPair) posOr(pos diag.Pos) diag.Pos {
	if _, inSpec := s.sources[pos.File]; inSpec {
		return pos
	}
	return s.pos
}

// keywordPos is the position of a keyword, or of the value if the spec does not state the keyword.
func (s schemaPair) keywordPos(keyword string) diag.Pos {
	if s.node == nil {
		return s.pos
	}
	return s.posOr(s.node.Keyword(keyword).Pos)
}

// declarationPos is the position of the schema that lists an object's properties: its named type, if it has one.
func (s schemaPair) declarationPos() diag.Pos {
	if s.node == nil {
		return s.pos
	}
	return s.posOr(s.node.Underlying().Pos)
}

// property steps into a property, which either side may lack.
func (s schemaPair) property(name string) schemaPair {
	child := schemaPair{
		target: s.target, before: s.before.Property(name), after: s.after.Property(name),
		pos: s.pos, immutable: s.immutable, sources: s.sources,
	}
	child.target.path = s.target.path.Child(name)
	if meta := s.meta[name]; meta != nil {
		child.node, child.pos = meta, s.posOr(meta.Pos)
	} else if field := s.node.Property(name); field != nil {
		child.node, child.pos = field.Schema, s.posOr(field.Pos)
	}
	if field := s.oldNode.Property(name); field != nil {
		child.oldNode, child.oldField = field.Schema, field
	}
	child.oldTop = cmp.Or(s.oldTop, child.oldField)
	return child
}

// element steps into the items of a list or the values of a map, which either side may lack.
func (s schemaPair) element() schemaPair {
	s.target.path = s.target.path.Child(openapi.Each)
	s.before, s.after = s.before.Element(), s.after.Element()
	s.node, s.oldNode, s.meta = s.node.Element(), s.oldNode.Element(), nil
	if s.node != nil {
		s.pos = s.posOr(s.node.Pos)
	}
	return s
}

// reportAt records a finding about the value that a pair describes.
func (c *comparison) reportAt(r *rule, s schemaPair, pos diag.Pos, format string, args ...any) {
	switch r.explains {
	case goType:
		c.explainField(s)
	case goPointer:
		c.explainedPointers[s.oldField], c.explainedPointers[s.oldTop] = true, true
	}
	c.report(r, pos, s.target, format, args...)
}

// keywordChanged records that a keyword was added, changed or removed.
func (c *comparison) keywordChanged(r *rule, s schemaPair, keyword string) {
	name := keyword
	if !c.project.API.FromCRDs {
		name = spec.ShortName(keyword)
	}
	message := describeChange(name, s.before.Keyword(keyword), s.after.Keyword(keyword))
	c.reportAt(r, s, s.keywordPos(keyword), "%s", message)
}

// explainField notes that a finding about the CRD explains the change of the Go field that holds the value.
func (c *comparison) explainField(s schemaPair) {
	c.explainedFields[s.oldField], c.explainedPointers[s.oldTop] = true, true
	if s.oldNode != nil {
		c.explainTypes(s.oldNode)
	}
}

package breaking

import (
	"cmp"
	"maps"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// site is one value of an API: its schema then and now, and where the spec describes it.
type site struct {
	version       subject
	path          string
	before, after jsonval.Object
	// node is the value in the model, and nil where the CRD spells out more than the model does.
	node *model.Schema
	// meta is set at the root, whose apiVersion, kind and metadata the model keeps apart.
	meta map[string]*model.Schema
	// pos is the place of the value, or of the nearest one around it that is written in the spec.
	pos diag.Pos
	// oldNode is the value in the old model, and oldField the Go field that holds it. Both may be nil.
	oldNode  *model.Schema
	oldField *model.Field
	// oldTop is the root's field above the value. Whether spec and status are pointers depends on what is in them.
	oldTop *model.Field
	// frozen is set if the value, or one around it, could not be changed before.
	frozen  bool
	sources diag.Sources
}

func (c *comparison) rootSite(v versionPair) site {
	s := site{
		version: v.about, before: withObjectFields(schemaOf(v.before)), after: withObjectFields(schemaOf(v.after)),
		node: v.kind.Type.Schema, meta: v.kind.Meta, pos: v.kind.Pos, sources: c.project.Sources,
	}
	if v.oldKind != nil {
		s.oldNode = v.oldKind.Type.Schema
	}
	return s
}

// withObjectFields adds the fields that every Kubernetes object has, whether or not its schema names them.
func withObjectFields(schema jsonval.Object) jsonval.Object {
	text := jsonval.Object{"type": "string"}
	schema = withProperties(schema, jsonval.Object{"apiVersion": text, "kind": text, "metadata": jsonval.Object{"type": "object"}})
	properties := propertiesOf(schema)
	properties["metadata"] = withProperties(property(schema, "metadata"), jsonval.Object{"name": text, "generateName": text})
	return schema
}

// withProperties returns a copy of a schema that has the implied properties under its own.
func withProperties(schema, implied jsonval.Object) jsonval.Object {
	maps.Copy(implied, propertiesOf(schema))
	result := jsonval.Object{}
	maps.Copy(result, schema)
	result["properties"] = implied
	return result
}

func propertiesOf(schema jsonval.Object) jsonval.Object {
	return jsonval.Get[jsonval.Object](schema, "properties")
}

func property(schema jsonval.Object, name string) jsonval.Object {
	return jsonval.Get[jsonval.Object](schema, "properties", name)
}

func (s site) subject() subject {
	if s.path == "" {
		return s.version
	}
	return subject{s.version.name + " " + s.path, s.version.alpha}
}

// place returns the first position that is in the spec, or else that of the value.
func (s site) place(candidates ...diag.Pos) diag.Pos {
	for _, pos := range candidates {
		if _, inSpec := s.sources[pos.File]; inSpec {
			return pos
		}
	}
	return s.pos
}

// keywordPos is the place of a keyword, or of the value if the spec does not state the keyword.
func (s site) keywordPos(keyword string) diag.Pos {
	if s.node == nil {
		return s.pos
	}
	return s.place(s.node.Keyword(keyword).Pos)
}

// declarationPos is the place of the schema that lists an object's properties: its named type, if it has one.
func (s site) declarationPos() diag.Pos {
	if s.node == nil {
		return s.pos
	}
	return s.place(s.node.Underlying().Pos)
}

// property steps into a property, which either side may lack.
func (s site) property(name string) site {
	child := site{
		version: s.version, path: name, before: property(s.before, name), after: property(s.after, name),
		pos: s.pos, frozen: s.frozen, sources: s.sources,
	}
	if s.path != "" {
		child.path = s.path + "." + name
	}
	if meta := s.meta[name]; meta != nil {
		child.node, child.pos = meta, s.place(meta.Pos)
	} else if field := fieldOf(s.node, name); field != nil {
		child.node, child.pos = field.Schema, s.place(field.Pos)
	}
	if field := fieldOf(s.oldNode, name); field != nil {
		child.oldNode, child.oldField = field.Schema, field
	}
	child.oldTop = cmp.Or(s.oldTop, child.oldField)
	return child
}

func fieldOf(node *model.Schema, name string) *model.Field {
	if node == nil {
		return nil
	}
	return node.Property(name)
}

// element steps into the items of a list or the values of a map, which the keyword holds.
func (s site) element(keyword string) site {
	s.path += "[*]"
	s.before, s.after = jsonval.Get[jsonval.Object](s.before, keyword), jsonval.Get[jsonval.Object](s.after, keyword)
	s.node, s.oldNode, s.meta = elementOf(s.node), elementOf(s.oldNode), nil
	if s.node != nil {
		s.pos = s.place(s.node.Pos)
	}
	return s
}

func elementOf(node *model.Schema) *model.Schema {
	if node == nil {
		return nil
	}
	return node.Element()
}

// found records a finding about the value at a site.
func (c *comparison) found(r *rule, s site, pos diag.Pos, format string, args ...any) {
	switch r.explains {
	case goType:
		c.tellSite(s)
	case goPointer:
		c.toldPointers[s.oldField], c.toldPointers[s.oldTop] = true, true
	}
	c.report(r, pos, s.subject(), format, args...)
}

// keywordChanged records that a keyword was added, changed or removed.
func (c *comparison) keywordChanged(r *rule, s site, keyword string) {
	c.found(r, s, s.keywordPos(keyword), "%s", change(spec.ShortName(keyword), s.before[keyword], s.after[keyword]))
}

// tellSite notes that a finding on the wire explains the change of the Go field at a site.
func (c *comparison) tellSite(s site) {
	c.toldFields[s.oldField], c.toldPointers[s.oldTop] = true, true
	if s.oldNode != nil {
		c.tell(s.oldNode)
	}
}

package fromcrd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/importer/channel"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// shapeTable finds the shape of schemas.
type shapeTable struct {
	byKey   map[string]*shape
	gatings map[*openapi.Schema]channel.Gating
}

func newShapeTable() shapeTable { return shapeTable{byKey: map[string]*shape{}} }

// intern splits a normalized schema. node, which may be nil, gives positions and the order of properties.
func (t shapeTable) intern(schema *openapi.Schema, node *yamldoc.Node, pos diag.Pos) use {
	s, rest := &shape{}, schema.Clone()
	var element *openapi.Schema
	// The server also takes items and properties beside other types. There they describe nothing, and stay keywords.
	switch isUntyped := schema.Type == "" && !schema.IntOrString; {
	case schema.Type == "object":
		t.internFields(s, schema, node.Get("properties"), pos)
		element, rest.AdditionalProperties, rest.Properties = schema.AdditionalProperties, nil, nil
	case schema.Type == "array", isUntyped && schema.Items != nil:
		element, rest.Items = schema.Items, nil
	case isUntyped:
		t.internFields(s, schema, node.Get("properties"), pos)
		rest.Properties = nil
	}
	rest.Required = nil
	for _, name := range schema.Required {
		if s.field(name) == nil {
			rest.Required = append(rest.Required, name)
		}
	}
	rest.Minimum, rest.Maximum = asStored(rest.Minimum), asStored(rest.Maximum)
	rest.MultipleOf = asStored(rest.MultipleOf)

	u := use{schema: schema, pos: pos}
	s.keywords, u.own = splitKeywords(rest, s.isStruct())
	s.ofType, u.ofUse = splitGating(t.gatings[schema], s.isStruct())
	if element != nil {
		pair, _ := node.Find(s.elementKey())
		s.element = new(t.intern(element, pair.Value, pair.Pos.Or(pos)))
		s.size += s.element.size
	}
	key := s.key()
	if t.byKey[key] == nil {
		s.id, t.byKey[key] = len(t.byKey), s
	}
	u.shape = t.byKey[key]
	return u
}

// asStored returns a bound, which may be nil, as the server holds it: a float64, which rounds very large integers.
func asStored(bound *openapi.Number) *openapi.Number {
	if bound == nil {
		return nil
	}
	if value, isInteger := bound.Int64(); isInteger && (value > 1<<53 || value < -1<<53) {
		return openapi.Float(bound.Float64())
	}
	return bound
}

func (t shapeTable) internFields(s *shape, schema *openapi.Schema, node *yamldoc.Node, pos diag.Pos) {
	written := make(map[string]yamldoc.Pair, len(schema.Properties))
	for _, pair := range node.Entries() {
		written[pair.Key] = pair
	}
	names := schema.PropertyNames()
	slices.SortStableFunc(names, func(a, b string) int { return written[a].Pos.Compare(written[b].Pos) })
	for _, name := range names {
		value := t.intern(schema.Properties[name], written[name].Value, written[name].Pos.Or(pos))
		s.fields = append(s.fields, property{value, name, schema.Requires(name)})
		s.size += 1 + value.size
	}
}

// splitKeywords separates the keywords that make a type from those in which its uses may differ. It changes all.
// A struct is defined by its fields, and any other type by its constraints.
func splitKeywords(all *openapi.Schema, isStruct bool) (ofType, ofUse *openapi.Schema) {
	part := &openapi.Schema{}
	if isStruct {
		move(&all.Type, &part.Type)
		move(&all.Required, &part.Required)
		move(&all.Items, &part.Items)
		move(&all.AllowsAdditional, &part.AllowsAdditional)
		move(&all.AdditionalProperties, &part.AdditionalProperties)
		move(&all.PreserveUnknown, &part.PreserveUnknown)
		move(&all.EmbeddedResource, &part.EmbeddedResource)
		move(&all.IntOrString, &part.IntOrString)
		return part, all
	}
	move(&all.Title, &part.Title)
	move(&all.Description, &part.Description)
	move(&all.ExternalDocs, &part.ExternalDocs)
	move(&all.Example, &part.Example)
	move(&all.Default, &part.Default)
	move(&all.Nullable, &part.Nullable)
	return all, part
}

// useKeys are the spec keys that belong to the use of a type that is no struct.
var useKeys = []string{"title", "description", "externalDocs", "example", "default", "nullable", "required"}

// splitGating divides what a gate changes as splitKeywords divides the keywords.
func splitGating(g channel.Gating, isStruct bool) (ofType, ofUse channel.Gating) {
	ofType = channel.Gating{Gate: g.Gate, Patch: jsonval.Object{}}
	ofUse = channel.Gating{Gate: g.Gate, Adds: g.Adds, Patch: jsonval.Object{}}
	for key, value := range g.Patch {
		if isStruct && key != "properties" || slices.Contains(useKeys, key) {
			ofUse.Patch[key] = value
		} else {
			ofType.Patch[key] = value
		}
	}
	return ofType, ofUse
}

func move[T any](from, to *T) { *to, *from = *from, *new(T) }

// key is equal for equal shapes, whatever the order of their fields.
func (s *shape) key() string {
	var key strings.Builder
	key.WriteString(jsonval.Text(s.keywords.JSON()) + s.ofType.String())
	byName := func(a, b property) int { return cmp.Compare(a.name, b.name) }
	for _, f := range slices.SortedFunc(slices.Values(s.fields), byName) {
		fmt.Fprintf(&key, "%q%t%d%s%s", f.name, f.required, f.id, jsonval.Text(f.own.JSON()), f.ofUse)
	}
	if s.element != nil {
		fmt.Fprintf(&key, "[%d%s%s", s.element.id, jsonval.Text(s.element.own.JSON()), s.element.ofUse)
	}
	return key.String()
}

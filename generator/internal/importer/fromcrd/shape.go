package fromcrd

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// shape is the part of a schema that a named type would hold. Equal shapes are one value, so they compare by pointer.
type shape struct {
	id       int
	keywords jsonval.Object
	fields   []property
	// element describes the items of a list or the values of a map.
	element *use
	// size counts the properties at every depth.
	size int
}

// use is a schema: a shape, and the keywords that may differ from one place of it to the next.
type use struct {
	*shape
	own jsonval.Object
	// schema is the whole as JSON, and pos where it was first seen.
	schema jsonval.Object
	pos    diag.Pos
}

// property is a field of an object.
type property struct {
	use
	name     string
	required bool
}

func (s *shape) isStruct() bool { return len(s.fields) > 0 }

func (s *shape) jsonType() string { return jsonval.Get[string](s.keywords, "type") }

func (s *shape) field(name string) *property {
	if i := slices.IndexFunc(s.fields, func(f property) bool { return f.name == name }); i >= 0 {
		return &s.fields[i]
	}
	return nil
}

func (s *shape) fieldNames() []string {
	names := make([]string, len(s.fields))
	for i, f := range s.fields {
		names[i] = f.name
	}
	return names
}

func (u use) description() string { return jsonval.Get[string](u.own, "description") }

// elementKey returns the keyword under which the element stands.
func (s *shape) elementKey() string {
	if s.jsonType() == "object" {
		return "additionalProperties"
	}
	return "items"
}

// shapeTable finds the shape of schemas.
type shapeTable map[string]*shape

// intern splits a normalized schema. node, which may be nil, gives positions and the order of properties.
func (t shapeTable) intern(schema jsonval.Object, node *yamldoc.Node, pos diag.Pos) use {
	s := &shape{keywords: jsonval.Object{"type": schema["type"]}}
	if schema["type"] == nil {
		clear(s.keywords)
	}
	u := use{own: jsonval.Object{}, schema: schema, pos: pos}
	elementKey, hasFields := insideOf(schema)
	if hasFields {
		t.internFields(s, schema, node.Get("properties"), pos)
	}
	for keyword, value := range schema {
		element, isObject := value.(jsonval.Object)
		if bound, ok := value.(int64); ok && slices.Contains([]string{"minimum", "maximum", "multipleOf"}, keyword) && (bound > 1<<53 || bound < -1<<53) {
			// The server holds bounds as float64.
			value = float64(bound)
		}
		switch {
		case keyword == "properties" && hasFields:
		case keyword == elementKey && isObject:
			pair, _ := node.Find(keyword)
			s.element = new(t.intern(element, pair.Value, pair.Pos.Or(pos)))
			s.size += s.element.size
		case keyword == "required":
			if others := slices.DeleteFunc(jsonval.Strings(value), func(name string) bool { return s.field(name) != nil }); len(others) > 0 {
				s.keywords[keyword] = jsonval.List(others)
			}
		case belongsToUse(keyword, s.isStruct()):
			u.own[keyword] = value
		default:
			s.keywords[keyword] = value
		}
	}
	key := s.key()
	if t[key] == nil {
		s.id, t[key] = len(t), s
	}
	u.shape = t[key]
	return u
}

// insideOf returns the keyword of a schema's elements, if any, and whether its properties are fields.
// The server also takes these keywords beside other types, where they describe nothing.
func insideOf(schema jsonval.Object) (elementKey string, hasFields bool) {
	isUntyped := schema["type"] == nil && schema[openapi.IntOrString] == nil
	switch {
	case schema["type"] == "object":
		return "additionalProperties", true
	case schema["type"] == "array", isUntyped && schema["items"] != nil:
		return "items", false
	}
	return "", isUntyped
}

// hasInertKeyword reports whether a shape has a keyword that only goes with its type as a CRD spells it.
func (s *shape) hasInertKeyword() bool {
	return s.keywords["items"] != nil || s.keywords["properties"] != nil || s.keywords["additionalProperties"] != nil && s.jsonType() != "object"
}

func (t shapeTable) internFields(s *shape, schema jsonval.Object, node *yamldoc.Node, pos diag.Pos) {
	properties, required := jsonval.Get[jsonval.Object](schema, "properties"), jsonval.Strings(schema["required"])
	written := make(map[string]yamldoc.Pair, len(properties))
	for _, pair := range node.Entries() {
		written[pair.Key] = pair
	}
	names := jsonval.Keys(properties)
	slices.SortStableFunc(names, func(a, b string) int { return written[a].Pos.Compare(written[b].Pos) })
	for _, name := range names {
		value := t.intern(jsonval.Get[jsonval.Object](properties, name), written[name].Value, written[name].Pos.Or(pos))
		s.fields = append(s.fields, property{value, name, slices.Contains(required, name)})
		s.size += 1 + value.size
	}
}

// belongsToUse reports whether two schemas that differ in a keyword can still be one type.
// A struct is its fields. Any other type is its constraints.
func belongsToUse(keyword string, isStruct bool) bool {
	if isStruct {
		return !slices.Contains([]string{"type", "items", "additionalProperties", openapi.PreserveUnknown, openapi.EmbeddedResource, openapi.IntOrString}, keyword)
	}
	return model.IsAnnotation(keyword) || keyword == "default" || keyword == "nullable"
}

// key is equal for equal shapes, whatever the order of their fields.
func (s *shape) key() string {
	var key strings.Builder
	key.WriteString(jsonval.Text(s.keywords))
	for _, f := range slices.SortedFunc(slices.Values(s.fields), func(a, b property) int { return cmp.Compare(a.name, b.name) }) {
		fmt.Fprintf(&key, "%q%t%d%s", f.name, f.required, f.id, jsonval.Text(f.own))
	}
	if s.element != nil {
		fmt.Fprintf(&key, "[%d%s", s.element.id, jsonval.Text(s.element.own))
	}
	return key.String()
}

// rewrite returns u's schema with each schema directly inside it replaced.
func (u use) rewrite(replace func(child use, name string) jsonval.Object) jsonval.Object {
	schema := merged(u.schema)
	if u.isStruct() {
		properties := make(jsonval.Object, len(u.fields))
		for _, f := range u.fields {
			properties[f.name] = replace(f.use, f.name)
		}
		schema["properties"] = properties
	}
	if u.element != nil {
		schema[u.elementKey()] = replace(*u.element, "")
	}
	return schema
}

// undescribed returns u's schema without any description.
func (u use) undescribed() jsonval.Object {
	schema := u.rewrite(func(child use, _ string) jsonval.Object { return child.undescribed() })
	delete(schema, "description")
	return schema
}

// merged returns a new object with the entries of all. The last value of a key wins.
func merged(objects ...jsonval.Object) jsonval.Object {
	all := jsonval.Object{}
	for _, object := range objects {
		maps.Copy(all, object)
	}
	return all
}

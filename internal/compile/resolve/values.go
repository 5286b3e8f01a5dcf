package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// isTyped reports whether a key's value is read by the type of its schema.
func isTyped(key string) bool {
	return key == "default" || key == "example" || key == "enum" || slices.Contains(model.Junctors, key)
}

// valueReader reads the values whose meaning depends on their schema: 8.0 is text in a string and a number elsewhere.
type valueReader struct {
	keyReader
	schemas []parsedSchema
	// insideMaps is filled when it is first needed.
	insideMaps map[*model.Schema]bool
	// unguarded has the schemas that are written under `guards: false`.
	unguarded map[*model.Schema]bool
}

// readValues reads defaults, examples, enums and junctors, and then declares the constants of enums.
func readValues(keys keyReader, index *schemaIndex) {
	r := &valueReader{keyReader: keys, schemas: index.schemas, unguarded: map[*model.Schema]bool{}}
	for _, parsed := range r.schemas {
		if guards := parsed.schema.Guards; guards != nil && !*guards {
			r.markUnguarded(parsed.schema)
		}
	}
	for _, parsed := range r.schemas {
		s := parsed.schema
		if s.Underlying().Broken {
			continue
		}
		outer := r.diags
		if s.Pos.File == "" {
			// Mistakes in another package's types are left to the server's validation.
			r.diags = new(diag.List)
		}
		for _, entry := range parsed.block {
			if isTyped(entry.Key.Name) && !entry.Node.IsNull() {
				if value := r.typedKeyword(entry, s); value != nil {
					setKeyword(s, entry.Key.Name, value, entry.Pos)
				}
			}
		}
		r.readBounds(s, parsed.block)
		r.completeEnum(s)
		r.diags = outer
	}
	for _, parsed := range r.schemas {
		if s := parsed.schema; s.Pos.File != "" && !s.Underlying().Broken {
			r.constants(parsed)
		}
	}
}

func (r *valueReader) typedKeyword(entry spec.Entry, s *model.Schema) any {
	switch entry.Key.Name {
	case "default":
		value, bad := typed(entry.Node, s)
		if bad != nil && r.serverSkipsDefault(s) {
			s.UnfitDefault = true
			r.diags.Warnf(bad.node.Pos, diag.Unsatisfiable,
				"the default has %s where its schema takes %s", bad.node.Describe(), bad.want).
				WithHint("the server installs this default unchecked, and Go does not set it: write a value of the " +
					"field's type").
				WithCRDHint("the server installs this default unchecked: write a value of the field's type")
		} else if bad != nil {
			r.diags.Errorf(bad.node.Pos, diag.InvalidValue,
				"the default has %s where its schema takes %s", bad.node.Describe(), bad.want).
				WithHint("a default is a value of its own field")
			return nil
		}
		return value
	case "example":
		value, _ := typed(entry.Node, s)
		return value
	case "not":
		return r.junctor(entry.Node, s)
	}
	var list []any
	for _, item := range entry.Node.Items {
		if entry.Key.Name != "enum" {
			list = append(list, r.junctor(item, s))
			continue
		}
		value, bad := typed(item, s)
		if bad != nil {
			r.diags.Warnf(bad.node.Pos, diag.Unsatisfiable,
				"the enum has %s where its schema takes %s", bad.node.Describe(), bad.want).
				WithHint("no value can match it; the enum of a list's elements goes under `items`")
		}
		list = append(list, value)
	}
	if len(list) == 0 {
		return nil
	}
	return list
}

// serverSkipsDefault reports whether the server may install a default of the wrong type for s without checking it.
func (r *valueReader) serverSkipsDefault(s *model.Schema) bool {
	hasTextFormat := s.Text("format") != "" && s.Text("type") != "integer" && s.Text("type") != "number"
	if hasTextFormat || s.Flag(openapi.IntOrString) && slices.Contains(crdTypes, s.Underlying().Shorthand) {
		return true
	}
	if r.insideMaps == nil {
		r.insideMaps = map[*model.Schema]bool{}
		for _, parsed := range r.schemas {
			if outer := parsed.schema; outer.Underlying().Shape == model.Map {
				outer.Element().Reach(r.insideMaps, func(*model.Schema) {})
			}
		}
	}
	return r.insideMaps[s]
}

// junctor reads a schema inside allOf, anyOf, oneOf or not, which only constrains the value
// that s, if not nil, describes.
func (r *valueReader) junctor(node *yamldoc.Node, s *model.Schema) jsonval.Object {
	object := jsonval.Object{}
	for _, entry := range r.read(node, schemaContext{pos: node.Pos, implied: &typeUse{}}) {
		switch name := entry.Key.Name; {
		case entry.Node.IsNull(), name == "waive", name == "required" && entry.Node.Kind == yamldoc.Scalar:
		case isTyped(name):
			if value := r.typedKeyword(entry, s); value != nil {
				object[name] = value
			}
		case name == "required":
			object[name] = append(jsonval.Get[[]any](object[name]), jsonval.Get[[]any](entry.Value)...)
		case name == "properties":
			properties := jsonval.Object{}
			for _, pair := range entry.Node.Pairs {
				properties[pair.Key] = r.junctor(pair.Value, member(s, pair.Key))
				if required, _ := pair.Value.Get("required").Bool(); required {
					object["required"] = append(jsonval.Get[[]any](object["required"]), pair.Key)
				}
			}
			object[name] = properties
		case name == "items", name == "additionalProperties" && entry.Value == nil:
			object[name] = r.junctor(entry.Node, s.Element())
		case isTextBound(entry):
			r.notANumber(entry)
		case entry.Key.Plain, name == "type", name == "additionalProperties":
			object[entry.Key.Keyword()] = entry.Value
		default:
			r.diags.Errorf(entry.Pos, diag.CRDRefused, "%q cannot stand inside allOf, anyOf, oneOf or not", entry.Written).
				WithHint("put it on the schema itself")
		}
	}
	return object
}

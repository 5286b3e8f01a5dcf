package resolve

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

// goType reads a type in Go syntax. It returns nil if there is none, or after an error.
func (r *schemaReader) goType(node *yamldoc.Node, at schemaContext) *model.Schema {
	if node == nil {
		return nil
	}
	if strings.Count(node.Text, "[") > yamldoc.MaxDepth {
		r.diags.Errorf(node.Pos, diag.Limit, "%v", spec.ErrTypeTooDeep).WithHint("no API server takes such a schema")
		return nil
	}
	return r.parseGoType(strings.TrimSpace(node.Text), node, at)
}

func (r *schemaReader) parseGoType(text string, node *yamldoc.Node, at schemaContext) *model.Schema {
	text, pointer := strings.CutPrefix(text, "*")
	s := &model.Schema{Pos: node.Pos.Or(at.pos), Pointer: pointer}
	if _, isBasic := model.Basics[text]; isBasic || text == "[]uint8" {
		s.Basic = strings.Replace(text, "[]uint8", "[]byte", 1)
		return s
	}
	if element, isList := strings.CutPrefix(text, "[]"); isList {
		s.Shape, s.Elem = model.List, r.parseGoType(element, node, at)
		if s.Elem == nil {
			return nil
		}
		return s
	}
	if rest, isMap := strings.CutPrefix(text, "map["); isMap {
		key, element, _ := strings.Cut(rest, "]")
		s.Shape, s.Elem = model.Map, r.parseGoType(element, node, at)
		if s.Elem == nil {
			return nil
		}
		s.Key = r.keyType(&yamldoc.Node{Pos: node.Pos, Text: key}, at)
		return s
	}
	expr, err := spec.ParseType(text)
	if err != nil || len(expr.Collections) > 0 || expr.Qualifier == "" && (isBuiltin(text) || text == "interface{}") {
		r.diags.Errorf(s.Pos, diag.GoType, "%q is not a Go type that JSON can hold and a deep copy can follow", node.Text).
			WithHint("write it as in Go, such as uint32, []string or alias.Type; for any value, use runtime.RawExtension")
		return nil
	}
	found, ok := r.lookup(&typeUse{expr, node}, at)
	if !ok {
		return nil
	}
	s.Shape, s.Type, s.Base = model.Ref, found.typ, found.typ.Schema
	return s
}

func (r *schemaReader) keyType(node *yamldoc.Node, at schemaContext) *model.Schema {
	if node == nil || node.Text == "string" {
		return nil
	}
	key := r.goType(node, at)
	if key != nil {
		r.keys = append(r.keys, key)
	}
	return key
}

// overrideGoType holds s in another Go type. A scalar stays a scalar, so that a named type can be declared over it.
func (r *schemaReader) overrideGoType(s, override *model.Schema, at schemaContext) {
	if override.Pointer && at.declares != nil {
		r.diags.Errorf(override.Pos, diag.GoType, "a named type cannot be a pointer").
			WithHint("put `go: {pointer: true}` on its uses")
	}
	s.Pointer, override.Pointer = override.Pointer, false
	if at.isRoot() {
		r.diags.Errorf(override.Pos, diag.GoType, "a kind cannot have another Go type").
			WithHint("put `go: {type}` on its spec or status")
		return
	}
	s.Basic, s.As = "", override
}

// readTags reads `go.tags`, and reports whether they state the JSON options.
func (r *schemaReader) readTags(field *model.Field, node *yamldoc.Node) bool {
	if node == nil {
		return false
	}
	tags := map[string]string{}
	for _, pair := range node.Pairs {
		tags[pair.Key] = pair.Value.Text
	}
	for _, item := range append([]*yamldoc.Node{node}, node.Items...) {
		parsed := model.ParseTags(item.Text)
		if item.Kind == yamldoc.Scalar && len(parsed) == 0 {
			r.diags.Errorf(item.Pos, diag.InvalidValue, "%s is not a struct tag", item.Describe()).
				WithHint(`write key:"value", or a mapping from key to value`)
		}
		maps.Copy(tags, parsed)
	}
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		name, options, _ := strings.Cut(tags[key], ",")
		switch {
		case key == "" || strings.ContainsFunc(key, invalidInTagKey):
			r.diags.Errorf(node.Pos, diag.InvalidValue, "%q cannot be the key of a struct tag", key).
				WithHint("use letters and digits")
		case key != "json":
			field.Tags = append(field.Tags, key+":"+strconv.Quote(tags[key]))
		case name != "" && name != field.Name && node.Pos.File != "":
			r.diags.Errorf(node.Pos, diag.Conflict, "the JSON tag names %q, and the property %q", name, field.Name).
				WithHint("a `json` tag can only change the options")
		default:
			field.JSONOptions = r.jsonOptions(options, node.Pos)
		}
	}
	_, tagged := tags["json"]
	return tagged
}

func invalidInTagKey(c rune) bool { return c <= ' ' || c > '~' || strings.ContainsRune(":\"`,'", c) }

func (r *schemaReader) jsonOptions(text string, pos diag.Pos) []string {
	options := strings.FieldsFunc(text, func(c rune) bool { return c == ',' })
	for _, option := range options {
		isWord := !strings.ContainsFunc(option, func(c rune) bool { return !unicode.IsLetter(c) })
		if pos.File != "" && (option == "string" || !isWord) {
			r.diags.Errorf(pos, diag.InvalidValue, "the JSON option %q would change what Go writes", option).
				WithHint("the options are omitempty, omitzero and inline")
		}
	}
	return options
}

// checkOverrides reports Go types that cannot hold the JSON type of their schema.
func checkOverrides(index *schemaIndex, diags *diag.List) {
	for _, key := range index.keys {
		held := key.GoStructure()
		if key.Pos.File != "" && !key.Underlying().Broken && (held == nil || held.Basic != "string" || key.Pointer) {
			diags.Errorf(key.Pos, diag.GoType, "the keys of a map need a string type").
				WithHint("name one that is declared as `type K string`")
		}
	}
	index.eachSchema(func(s *model.Schema) {
		if s.As == nil || s.As.Pos.File == "" {
			return
		}
		wire, held := s, s.As.GoStructure()
		for wire != nil && held != nil && !held.Broken {
			want, got := wire.Text("type"), jsonType(held)
			if want != "" && want != got && (want != "integer" || got != "number") && !wire.Flag(openapi.IntOrString) {
				diags.Errorf(s.As.Pos, diag.GoType, "the Go type holds a JSON %s where the schema has a JSON %s", got, want).
					WithHint("`go.type` leaves the schema as it is: change one of them")
			}
			if held.Elem == nil || wire.Element() != nil && wire.Element().Shape == model.Ref {
				break
			}
			wire, held = wire.Element(), held.Elem.GoStructure()
		}
	})
}

func jsonType(held *model.Schema) string {
	switch held.Shape {
	case model.Leaf:
		return model.Basics[held.Basic].Type
	case model.List:
		return "array"
	default:
		return "object"
	}
}

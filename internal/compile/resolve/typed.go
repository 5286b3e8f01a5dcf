package resolve

import (
	"cmp"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// mismatch is a part of a value that does not have the type of its schema.
type mismatch struct {
	node *yamldoc.Node
	want string
}

// typed reads a value by its schema, which may be nil. What does not fit is taken as it stands.
func typed(node *yamldoc.Node, s *model.Schema) (any, *mismatch) {
	if s == nil || node.IsNull() {
		return node.JSON(), nil
	}
	want := s.Text("type")
	if s.Flag(openapi.IntOrString) {
		if _, isInteger := node.Value.(int64); isInteger {
			want = "integer"
		} else {
			want = "string"
		}
	}
	switch {
	case node.Kind == yamldoc.Scalar:
		return typedScalar(node, want, s)
	case node.Kind == yamldoc.Sequence && (want == "array" || want == ""):
		list := make([]any, len(node.Items))
		var first, bad *mismatch
		for i, item := range node.Items {
			list[i], bad = typed(item, s.Element())
			first = cmp.Or(first, bad)
		}
		return list, first
	case node.Kind == yamldoc.Mapping && (want == "object" || want == ""):
		object := make(jsonval.Object, len(node.Pairs))
		var first, bad *mismatch
		for _, pair := range node.Pairs {
			object[pair.Key], bad = typed(pair.Value, member(s, pair.Key))
			first = cmp.Or(first, bad)
		}
		return object, first
	}
	return node.JSON(), &mismatch{node, typeWords[want]}
}

// member returns the schema of an object's entry, or nil.
func member(s *model.Schema, name string) *model.Schema {
	if s == nil {
		return nil
	}
	if field := s.Property(name); field != nil {
		return field.Schema
	}
	if s.Underlying().Shape == model.Map {
		return s.Element()
	}
	return nil
}

func typedScalar(node *yamldoc.Node, want string, s *model.Schema) (any, *mismatch) {
	switch want {
	case "":
		return node.Value, nil
	case "string":
		if !node.Tagged {
			return node.Text, nil
		}
	case "boolean":
		if flag, ok := node.Bool(); ok {
			return flag, nil
		}
	case "number":
		if _, ok := jsonval.Number(node.Value); ok {
			return node.Value, nil
		}
	case "integer":
		if number, ok := spec.Integer(node); ok {
			if held := s.GoStructure(); held != nil && model.Basics[held.Basic].Bits > 0 &&
				!model.Basics[held.Basic].Holds(number) {
				return number, &mismatch{node, "what fits in " + held.Basic}
			}
			return number, nil
		}
	}
	return node.Value, &mismatch{node, typeWords[want]}
}

var typeWords = map[string]string{
	"string": "text", "boolean": "true or false", "integer": "a 64-bit integer", "number": "a number", "array": "a list",
	"object": "a mapping",
}

package lower

import (
	"slices"
	"strings"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// celName returns the name under which CEL sees a property, if it sees it at all.
func celName(field *model.Field) (string, bool) {
	if field == nil || !visibleToCEL(field.Schema) {
		return "", false
	}
	return apiservercel.Escape(field.Name)
}

// visibleToCEL is false for a value without a type, and for lists and maps of such values.
func visibleToCEL(s *model.Schema) bool {
	// A list may hold itself.
	for seen := map[*model.Schema]bool{}; s != nil && !seen[s]; s = s.Element() {
		seen[s] = true
		if s.Text("type") == "" && !s.Flag(openapi.IntOrString) {
			return false
		}
	}
	return true
}

// celScalar returns the CEL type of a scalar, and "" for any other value.
func celScalar(s *model.Schema) string {
	switch typ := s.Text("type"); {
	case s.Flag(openapi.IntOrString), typ == "object", typ == "array":
		return ""
	case typ == "string" && slices.Contains([]string{"byte", "date", "date-time", "duration"}, s.Text("format")):
		return s.Text("format")
	default:
		return typ
	}
}

// celLiteral writes a scalar in the type that CEL gives s, or returns "".
func celLiteral(s *model.Schema, value any) string {
	switch typ := celScalar(s); {
	case value == nil:
		return ""
	case value == "" && typ == "byte":
		return "b''"
	case value == "" && typ == "string":
		return "''"
	case typ == "number":
		return "double(" + jsonval.Text(value) + ")"
	case typ == "string", typ == "integer", typ == "boolean", s.Flag(openapi.IntOrString):
		return jsonval.Text(value)
	}
	return ""
}

// operand is one side of a comparison.
type operand struct {
	// path selects the value. optional does too, with .? from the first field that may be absent.
	path, optional string
}

func variable(name string) operand { return operand{name, name} }

func (o operand) field(name string, mayBeAbsent bool) operand {
	if mayBeAbsent || o.mayBeAbsent() {
		return operand{o.path + "." + name, o.optional + ".?" + name}
	}
	return variable(o.path + "." + name)
}

func (o operand) mayBeAbsent() bool { return o.optional != o.path }

// present is o where a test has shown that it is there.
func (o operand) present() operand { return variable(o.path) }

func (o operand) has() string {
	if strings.Count(o.optional, ".?") > 1 {
		return o.optional + ".hasValue()"
	}
	return "has(" + o.path + ")"
}

// or gives a literal for an absent value. Without one, the result is an optional.
func (o operand) or(literal string) string {
	if literal == "" || !o.mayBeAbsent() {
		return o.optional
	}
	return o.optional + ".orValue(" + literal + ")"
}

package resolve

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// keywordTypes has, for each keyword that the server accepts on any type, the types that it constrains.
var keywordTypes = map[string][]string{
	"pattern": {"string"}, "minLength": {"string"}, "maxLength": {"string"},
	"minimum": {"integer", "number"}, "maximum": {"integer", "number"}, "multipleOf": {"integer", "number"},
	"exclusiveMinimum": {"integer", "number"}, "exclusiveMaximum": {"integer", "number"},
	"minItems": {"array"}, "maxItems": {"array"},
	"minProperties": {"object"}, "maxProperties": {"object"},
}

// sizeKeywords has the ending of the keywords that limit the size of each type.
var sizeKeywords = map[string]string{
	"string": "Length", "array": "Items", "object": "Properties", "integer": "imum", "number": "imum",
}

// warnKeywords warns of the keywords of a schema that can do nothing.
func (w *warner) warnKeywords(s *model.Schema) {
	if len(s.Keywords) == 0 {
		return
	}
	own := s.Text("type")
	for name, keyword := range s.Keywords {
		types := keywordTypes[name]
		if types == nil || own == "" || keyword.Value == nil || keyword.Pos.File == "" || slices.Contains(types, own) {
			continue
		}
		d := w.diags.Warnf(keyword.Pos, diag.InertKeyword, "%q has no effect on a value of the type %s", name, own).
			WithHint("remove it")
		isLimit := strings.HasPrefix(name, "min") || strings.HasPrefix(name, "max")
		if element := s.Element(); element != nil && slices.Contains(types, element.Text("type")) {
			under := map[string]string{"array": "items", "object": "additionalProperties"}[own]
			d.WithHint("for each element, put it under `%s`", under)
		} else if isLimit && sizeKeywords[own] != "" {
			d.WithHint("did you mean %q?", name[:len("min")]+sizeKeywords[own])
		}
	}
	nullable, enum := s.Keywords["nullable"], s.Keywords["enum"]
	values := jsonval.Get[[]any](s.Value("enum"))
	if s.Flag("nullable") && values != nil && !slices.Contains(values, nil) {
		if pos := nullable.Pos.Or(enum.Pos); pos.File != "" {
			w.diags.Warnf(pos, diag.InertKeyword, "the enum refuses null, although the value is nullable").
				WithHint("add null to the enum, or remove `nullable`")
		}
	}
}

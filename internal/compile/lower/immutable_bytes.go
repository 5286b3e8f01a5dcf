package lower

import (
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// showBytesAsText makes CEL see the base64 at and below an immutable value as a string. CEL decodes the format byte
// with the URL alphabet, and so fails on every value with a + or a /. Under allOf, the server still checks the format.
// name is the field that holds s. underRule is set if s lies in a list or map on which the author wrote a rule.
func (r immutableRules) showBytesAsText(s *model.Schema, name string, underRule bool) {
	if r.shown[s] {
		return
	}
	r.shown[s] = true
	underRule = underRule || s.HasWrittenRule()
	switch {
	case celScalar(s) != "byte":
	case underRule || strings.Contains(r.written, "."+name):
		if s.Pos.File != "" {
			r.diags.Warnf(s.Pos, diag.Canonical,
				"a rule reads these immutable bytes, and CEL cannot decode base64 with a + or a /").
				WithHint("remove the rule, so that they can be compared as text; maxLength bounds them without CEL")
		}
	default:
		s.SetLoweredKeyword("format", model.Located[any]{Pos: s.Pos})
		asText := jsonval.Object{"format": "byte", "pattern": shorthand.Base64Pattern}
		s.SetLoweredKeyword("allOf", model.Located[any]{Value: append(allOf(s), asText), Pos: s.Pos})
	}
	if element := s.Element(); element != nil {
		r.showBytesAsText(element, name, underRule)
	}
	for _, property := range s.Properties() {
		r.showBytesAsText(property.Schema, property.Name, false)
	}
}

package resolve

import (
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
)

// deprecation reads the text of `deprecated`.
func (r *schemaReader) deprecation(entry spec.Entry) string {
	text := strings.TrimSpace(entry.Node.Text)
	if on, isFlag := entry.Node.Bool(); isFlag && !on {
		return ""
	} else if isFlag || text == "" {
		return "Do not use."
	}
	return text
}

// describeDeprecated ends each description with its deprecation, in the form that Go's tools recognise.
func describeDeprecated(index *schemaIndex) {
	notes := map[*model.Schema]model.Located[any]{}
	index.eachSchema(func(s *model.Schema) {
		_, isDescribed := s.Keywords["description"]
		if note := s.Deprecation(); s.Deprecated != "" || note != "" && isDescribed {
			text := strings.TrimSpace(strings.TrimSpace(s.Text("description")) + "\n\nDeprecated: " + note)
			notes[s] = model.Located[any]{Value: text, Pos: s.Pos}
		}
	})
	for s, note := range notes {
		s.Keywords["description"] = note
	}
}

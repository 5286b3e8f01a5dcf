package lower

import (
	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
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

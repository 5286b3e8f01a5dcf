package resolve

import (
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// warnHiddenProperties warns of what an embedded property says and the property that hides it does not.
func (w *warner) warnHiddenProperties(object *model.Schema) {
	if !slices.ContainsFunc(object.Fields, (*model.Field).Inline) {
		return
	}
	byName := map[string]*model.Field{}
	for _, property := range object.Properties() {
		byName[property.Name] = property.Field
	}
	for _, embedded := range object.Fields {
		if !embedded.Inline() || embedded.Pos.File == "" || embedded.Schema.Underlying().Broken {
			continue
		}
		for _, hidden := range embedded.Schema.Properties() {
			visible := byName[hidden.Name]
			if visible == hidden.Field || visible.Schema.Underlying().Broken || hidden.Schema.Underlying().Broken {
				continue
			}
			if lost := unrepeated(hidden.Field, visible); len(lost) > 0 {
				w.diags.Warnf(visible.Pos.Or(embedded.Pos), diag.HiddenProperty,
					"%q hides the property that %s brings, without its `%s`", hidden.Name, embedded.GoName,
					strings.Join(lost, "`, `")).
					WithHint("repeat that here, or remove one of the two")
			}
		}
	}
}

// unrepeated lists the keys that hidden has and visible lacks. A key with another value is a choice.
func unrepeated(hidden, visible *model.Field) []string {
	own := visible.Schema.Effective()
	lost := slices.DeleteFunc(jsonval.Keys(hidden.Schema.Effective()), func(key string) bool {
		return own[key] != nil || model.IsAnnotation(key)
	})
	if hidden.Required && !visible.Required {
		lost = append(lost, "required")
	}
	if hidden.Schema.IsImmutable() && !visible.Schema.IsImmutable() {
		lost = append(lost, "immutable")
	}
	if hidden.Schema.HasWrittenRule() && !visible.Schema.HasWrittenRule() {
		lost = append(lost, "validations")
	}
	return lost
}

package lower

import (
	"fmt"
	"strings"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
)

const immutableOrigin = "immutable"

// maxImmutablePaths bounds the presence rules of one type, which types that repeat each other would multiply.
const maxImmutablePaths = 1000

func saysImmutable(s *model.Schema) bool { return s.Immutable != nil && *s.Immutable }

// immutableRules writes the rules of immutable values.
type immutableRules struct {
	Options
	diags *diag.List
	// below caches the paths from an object to its immutable fields.
	below map[*model.Schema][][]*model.Field
}

// lowerImmutable gives each immutable value a rule against changes. That rule runs only while the value is set,
// so the objects around an optional one get rules against setting and unsetting it.
func lowerImmutable(schemas []*model.Schema, options Options, diags *diag.List) {
	r := immutableRules{options, diags, map[*model.Schema][][]*model.Field{}}
	for _, s := range schemas {
		if s.Elem != nil && s.Elem.IsImmutable() &&
			(s.Elem.Type != nil || s.Elem.Shape != model.Ref || saysImmutable(s.Elem)) {
			r.forbidChange(s.Elem, "the entry")
		}
		for _, field := range s.Fields {
			switch {
			case field.Inline():
				continue
			case field.Schema.IsImmutable():
				r.forbidChange(field.Schema, field.Name)
			}
			if field.MayBeAbsent() {
				for _, path := range r.pathsFrom(field) {
					s.AddLoweredRule(presenceRule(path))
				}
			}
		}
	}
}

func (r immutableRules) forbidChange(s *model.Schema, subject string) {
	rule := shorthand.ImmutableRule(subject)
	if hasCanonicalForm(s, map[*model.Schema]bool{}) {
		if byValue, ok := equalByValue(s, "self", "oldSelf", 0); ok && !r.Rejected[s.Pos] {
			rule.Rule = byValue
		} else if s.Pos.File != "" {
			r.diags.Warnf(s.Pos, diag.Canonical,
				"%s holds durations or quantities that CEL can compare only as text, and Go may reformat them", subject).
				WithHint("bound its lists and maps with maxItems and maxProperties, or mark its fields one by one")
		}
	}
	s.AddLoweredRule(model.Rule{Pos: s.Pos, Origin: immutableOrigin, ValidationRule: rule})
}

// presenceRule forbids setting or unsetting the field at the end of a path.
func presenceRule(path []*model.Field) model.Rule {
	var names, escaped, tests []string
	for _, field := range path {
		name, _ := celName(field)
		names, escaped = append(names, field.Name), append(escaped, name)
		if field.MayBeAbsent() {
			tests = append(tests, "has(%[1]s."+strings.Join(escaped, ".")+")")
		}
	}
	present := strings.Join(tests, " && ")
	if len(tests) > 1 {
		present = "(" + present + ")"
	}
	return model.Rule{Pos: path[len(path)-1].Pos, Origin: immutableOrigin, ValidationRule: openapi.Rule{
		Rule:    fmt.Sprintf(present, "self") + " == " + fmt.Sprintf(present, "oldSelf"),
		Message: strings.Join(names, ".") + " is immutable: it cannot be set or unset after creation",
	}}
}

// pathsFrom lists the ways through objects, and not through lists or maps, to immutable fields.
func (r immutableRules) pathsFrom(field *model.Field) [][]*model.Field {
	if field.Schema.IsImmutable() {
		return [][]*model.Field{{field}}
	}
	object := field.Schema.Underlying()
	below, known := r.below[object]
	if !known {
		r.below[object] = nil
		for _, property := range object.Properties() {
			below = append(below, r.pathsFrom(property.Field)...)
		}
		if len(below) > maxImmutablePaths {
			r.diags.Errorf(object.Pos, diag.Limit, "the object is past the limit of %d immutable fields", maxImmutablePaths).
				WithHint("mark the object itself")
			below = nil
		}
		r.below[object] = below
	}
	paths := make([][]*model.Field, len(below))
	for i, path := range below {
		paths[i] = append([]*model.Field{field}, path...)
	}
	return paths
}

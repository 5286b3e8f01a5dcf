package reference

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/model"
)

// Type is the section of a type.
type Type struct {
	Name, Link, Description string
	// Is words the type of one that is not an object with fields.
	Is             string
	Limits, UsedBy []string
	Fields         []Field
	Rules          []Rule
	Conditions     []Condition
}

// Condition is a row in the table of a type's known conditions.
type Condition struct{ Field, Type, Reasons, Description string }

// Field is a row in the table of an object.
type Field struct {
	Name, Type, Description string
	Required                bool
	// Default and Example are empty where there is none.
	Default, Example string
	Limits           []string
}

// Rule is a CEL rule. Field is empty for one on the whole type.
type Rule struct{ Field, Rule, Message string }

func (s *anchorIndex) section(t *model.Type, users []*model.Type) Type {
	name := func(other *model.Type) string { return s.typeLink(other, t.Package) }
	section := Type{
		Name: escape(title(t)), Link: name(t), Description: prose(t.Schema.Text("description")),
		Limits: deepLimits(t.Schema),
	}
	for _, user := range users {
		section.UsedBy = append(section.UsedBy, name(user))
	}
	if t.Schema.Shape != model.Struct {
		section.Is = typeText(t.Schema, name)
		section.Rules, section.Conditions = s.rules("", t.Schema), conditions("", t.Schema)
		return section
	}
	section.Rules = written("", t.Schema.AllRules())
	required := t.Schema.RequiredNames()
	for _, property := range properties(t) {
		schema := property.Schema
		section.Fields = append(section.Fields, Field{
			Name: code(property.Name), Type: typeText(schema, name), Description: cell(schema.Text("description")),
			Required: slices.Contains(required, property.Name),
			Default:  keywordValue(schema, "default"), Example: keywordValue(schema, "example"),
			Limits: append(needs(property.Gate), deepLimits(schema)...),
		})
		section.Conditions = append(section.Conditions, conditions(code(property.Name), schema)...)
		section.Rules = append(section.Rules, s.rules(property.Name, schema)...)
	}
	return section
}

func needs(gate string) []string {
	if gate == "" {
		return nil
	}
	return []string{"Needs the gate " + code(gate)}
}

func conditions(field string, s *model.Schema) []Condition {
	var rows []Condition
	for _, known := range s.Known {
		rows = append(rows, Condition{field, code(known.Type), each(known.Reasons, locatedCode), cell(known.Description)})
	}
	return rows
}

// properties lists a type's fields. Of a kind's apiVersion, kind and metadata it has only what the spec limits.
func properties(t *model.Type) []*model.Field {
	var fields []*model.Field
	if t.Kind != nil && t.Kind.Meta["metadata"] != nil {
		for _, property := range t.Kind.Meta["metadata"].Properties() {
			fields = append(fields, &model.Field{Name: "metadata." + property.Name, Schema: property.Schema})
		}
	}
	for _, property := range t.Schema.Properties() {
		if t.Kind == nil || !model.IsObjectField(property.Name) {
			fields = append(fields, property.Field)
		}
	}
	return fields
}

func keywordValue(s *model.Schema, keyword string) string {
	if value := s.Value(keyword); value != nil {
		return literal(value)
	}
	return ""
}

// rules lists the rules of a field and its elements, but for those that the section of a type shows.
func (s *anchorIndex) rules(name string, schema *model.Schema) []Rule {
	var found []Rule
	nested(schema, func(schema *model.Schema, depth int) {
		for ; schema != nil; schema = schema.Base {
			found = append(found, written(name+strings.Repeat("[*]", depth), schema.Rules)...)
			if t := schema.Type; t != nil && (s.anchors[t] != "" || t.Package.External || t.PartialOf != nil) {
				break
			}
		}
	})
	return found
}

// written leaves out the rules that were made from shorthands, which show as limits.
func written(path string, rules []model.Rule) []Rule {
	var found []Rule
	for _, rule := range rules {
		if rule.Origin != "" {
			continue
		}
		shown := Rule{Rule: code(rule.Rule), Message: cell(rule.Message)}
		if expression := rule.MessageExpression; expression != "" {
			shown.Message = cmp.Or(shown.Message, code(expression))
		}
		shown.Rule = strings.Join(append([]string{shown.Rule}, needs(rule.Gate)...), "<br>")
		if path != "" {
			shown.Field = code(path)
		}
		found = append(found, shown)
	}
	return found
}

// use is a field's reference to a named type, through as many collections as depth says.
type use struct {
	field  string
	target *model.Type
	depth  int
}

// uses lists the types that the fields of a type, or its elements, refer to.
func uses(t *model.Type) []use {
	fields := properties(t)
	if t.Schema.Shape != model.Struct {
		fields = []*model.Field{{Schema: t.Schema}}
	}
	var found []use
	for _, field := range fields {
		before := len(found)
		nested(field.Schema, func(s *model.Schema, depth int) {
			for ; s != nil && len(found) == before; s = s.Base {
				if s.Type != nil {
					found = append(found, use{field.Name, s.Type, depth})
				}
			}
		})
	}
	return found
}

// usersOf maps each type to those on the same page that use it.
func usersOf(pkg *model.Package) map[*model.Type][]*model.Type {
	users := map[*model.Type][]*model.Type{}
	for _, t := range sections(pkg) {
		for _, u := range uses(t) {
			if known := users[u.target]; len(known) == 0 || known[len(known)-1] != t {
				users[u.target] = append(known, t)
			}
		}
	}
	return users
}

package lower

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// checkUnion reports whether a union lists enough optional properties of s, and nothing else.
func checkUnion(s *model.Schema, union model.Union, diags *diag.List) bool {
	if s.Underlying().Broken {
		return false
	}
	errorsBefore, required, names := diags.Errors(), s.RequiredNames(), memberNames(union)
	for i, name := range names {
		switch pos := union.Members[i].Pos.Or(s.Pos); {
		case s.Pos.File == "":
		case s.Property(name) == nil:
			diags.Errorf(pos, diag.Union, "the object has no property %q", name).
				WithHint("a union lists properties of its own object").Suggest(name, s.PropertyNames())
		case slices.Contains(required, name):
			diags.Errorf(pos, diag.Union, "%q is required, so it is always set", name).
				WithHint("make it optional, or take it out of the union")
		case slices.Contains(names[:i], name):
			diags.Errorf(pos, diag.Union, "the union lists %q twice", name).WithHint("remove one")
		}
	}
	if union.Keyword == model.Discriminated {
		checkDiscriminator(s, union, diags)
	} else if len(names) == 0 || len(names) == 1 && union.Keyword == "atMostOneOf" {
		diags.Errorf(union.Pos.Or(s.Pos), diag.Union, "%s has too few properties to mean anything", union.Keyword).
			WithHint("list two or more, or remove it")
	}
	return diags.Errors() == errorsBefore
}

func memberNames(union model.Union) []string {
	names := make([]string, len(union.Members))
	for i, member := range union.Members {
		names[i] = member.Value
	}
	return names
}

// lowerUnions turns each union into a CEL rule or, if CEL cannot express it, into OpenAPI keywords.
func lowerUnions(schemas []*model.Schema, options Options) {
	for _, s := range schemas {
		for _, union := range s.Unions {
			if union.Keyword == model.Discriminated {
				lowerMembers(s, union, options)
			} else if rule, ok := unionRule(s, union); ok && options.Rejected[union.Pos] == 0 {
				s.AddLoweredRule(model.Rule{Pos: union.Pos, ValidationRule: rule, Origin: union.Keyword})
			} else {
				addJunctors(s, shorthand.UnionSchema(union), union.Pos)
			}
		}
	}
	for _, s := range schemas {
		joinEmbeddedJunctors(s)
	}
}

func unionRule(s *model.Schema, union model.Union) (openapi.Rule, bool) {
	names := memberNames(union)
	for _, name := range names {
		if _, ok := celName(s.Property(name)); !ok {
			return openapi.Rule{}, false
		}
	}
	return shorthand.UnionRule(union.Keyword, names)
}

// addJunctors adds the keywords of constraint to s. One that s already has goes under allOf, so that both hold.
func addJunctors(s *model.Schema, constraint *openapi.Schema, pos diag.Pos) {
	for name, value := range constraint.Keywords() {
		if s.Value(name) != nil {
			name, value = "allOf", append(allOf(s), jsonval.Object{name: value})
		}
		s.SetLoweredKeyword(name, model.Located[any]{Value: value, Pos: pos})
	}
}

// allOf returns a copy of the allOf list that is in effect.
func allOf(s *model.Schema) []any {
	list, _ := s.Value("allOf").([]any)
	return slices.Clone(list)
}

// joinEmbeddedJunctors keeps every junctor in force where a struct and those that it embeds have the same keyword.
func joinEmbeddedJunctors(s *model.Schema) {
	if !slices.ContainsFunc(s.Fields, (*model.Field).Inline) {
		return
	}
	all, changed := allOf(s), false
	for _, field := range s.Fields {
		if !field.Inline() {
			continue
		}
		joinEmbeddedJunctors(field.Schema.Underlying())
		for _, name := range model.Junctors {
			value := field.Schema.Value(name)
			if value == nil || jsonval.Equal(value, s.Value(name)) {
				continue
			}
			hidden := jsonval.Object{name: value}
			if !slices.ContainsFunc(all, func(item any) bool { return jsonval.Equal(item, hidden) }) {
				all, changed = append(all, hidden), true
			}
		}
	}
	if changed {
		s.SetLoweredKeyword("allOf", model.Located[any]{Value: all, Pos: s.Pos})
	}
}

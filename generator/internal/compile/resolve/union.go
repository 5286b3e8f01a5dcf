package resolve

import (
	"slices"

	apiservercel "k8s.io/apiserver/pkg/cel"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/generator/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

var unionKeywords = []string{"exactlyOneOf", "atMostOneOf", "atLeastOneOf"}

// unions reads a list of names, or a list of such lists.
func (r *resolver) unions(entry spec.Entry) []model.Union {
	var nested []model.Union
	for _, item := range entry.Node.Items {
		if item.Kind == yamldoc.Sequence {
			nested = append(nested, model.Union{Pos: item.Pos, Keyword: entry.Key.Name, Members: locatedItems(item)})
		}
	}
	switch len(nested) {
	case 0:
		return []model.Union{{Pos: entry.Pos, Keyword: entry.Key.Name, Members: locatedItems(entry.Node)}}
	case len(entry.Node.Items):
		return nested
	}
	r.diags.Errorf(entry.Node.Pos, diag.Union, "%s mixes names and lists", entry.Spelling).WithHint("write [a, b] for one union, or [[a, b], [c, d]] for several")
	return nil
}

// expandUnions turns each union into a CEL rule, or into keywords where CEL will not do.
func (r *resolver) expandUnions() {
	for _, source := range r.sources {
		s := source.schema
		for _, union := range s.Unions {
			names, ok := r.unionMembers(s, union)
			if !ok {
				continue
			}
			if rule, ok := unionRule(s, union.Keyword, names); ok && !r.Refused[union.Pos] {
				s.Rules = append(s.Rules, model.Rule{Pos: union.Pos, ValidationRule: rule, Origin: union.Keyword})
			} else {
				name, value := unionKeyword(union.Keyword, names)
				addJunctor(s, name, value, union.Pos)
			}
		}
	}
	for _, source := range r.sources {
		joinEmbeddedJunctors(source.schema)
	}
}

func (r *resolver) unionMembers(s *model.Schema, union model.Union) (names []string, ok bool) {
	if r.broken[s.Underlying()] {
		return nil, false
	}
	errorsBefore, required := r.diags.Errors(), s.RequiredNames()
	for _, name := range union.Members {
		switch pos := name.Pos.Or(s.Pos); {
		case s.Pos.File == "":
		case s.Property(name.Value) == nil:
			r.diags.Errorf(pos, diag.Union, "the object has no property %q", name.Value).WithHint("a union lists properties of its own object").Suggest(name.Value, s.PropertyNames())
		case slices.Contains(required, name.Value):
			r.diags.Errorf(pos, diag.Union, "%q is required, so it is always set", name.Value).WithHint("make it optional, or take it out of the union")
		case slices.Contains(names, name.Value):
			r.diags.Errorf(pos, diag.Union, "the union lists %q twice", name.Value).WithHint("remove one")
		}
		names = append(names, name.Value)
	}
	if len(names) == 0 || len(names) == 1 && union.Keyword == "atMostOneOf" {
		r.diags.Errorf(union.Pos.Or(s.Pos), diag.Union, "%s has too few properties to mean anything", union.Keyword).WithHint("list two or more, or remove it")
	}
	return names, r.diags.Errors() == errorsBefore
}

func unionRule(s *model.Schema, keyword string, names []string) (openapi.Rule, bool) {
	for _, name := range names {
		if _, ok := celName(s.Property(name)); !ok {
			return openapi.Rule{}, false
		}
	}
	return shorthand.UnionRule(keyword, names)
}

// celName returns the name under which CEL sees a property, if it sees it at all.
func celName(field *model.Field) (string, bool) {
	if field == nil || !visibleToCEL(field.Schema) {
		return "", false
	}
	return apiservercel.Escape(field.Name)
}

// visibleToCEL is false for a value without a type, and for lists and maps of such values.
func visibleToCEL(s *model.Schema) bool {
	for i := 0; s != nil && i < yamldoc.MaxDepth; i, s = i+1, s.Element() {
		if s.Text("type") == "" && !s.Flag(openapi.IntOrString) {
			return false
		}
	}
	return true
}

func unionKeyword(keyword string, names []string) (string, any) {
	var singles, pairs []any
	for i, name := range names {
		singles = append(singles, jsonval.Object{"required": []any{name}})
		if i+1 < len(names) && keyword == "atMostOneOf" {
			var later []any
			for _, other := range names[i+1:] {
				later = append(later, jsonval.Object{"required": []any{other}})
			}
			pairs = append(pairs, jsonval.Object{"required": []any{name}, "anyOf": later})
		}
	}
	switch keyword {
	case "exactlyOneOf":
		return "oneOf", singles
	case "atLeastOneOf":
		return "anyOf", singles
	}
	return "not", jsonval.Object{"anyOf": pairs}
}

// addJunctor adds a constraint without replacing one that is there.
func addJunctor(s *model.Schema, name string, value any, pos diag.Pos) {
	if s.Value(name) != nil {
		name, value = "allOf", append(slices.Clone(jsonval.Get[[]any](s.Value("allOf"))), jsonval.Object{name: value})
	}
	setKeyword(s, name, value, pos)
}

// joinEmbeddedJunctors keeps every junctor in force where a struct and those that it embeds have the same keyword.
func joinEmbeddedJunctors(s *model.Schema) {
	if !slices.ContainsFunc(s.Fields, (*model.Field).Inline) {
		return
	}
	all, changed := slices.Clone(jsonval.Get[[]any](s.Value("allOf"))), false
	for _, field := range s.Fields {
		if !field.Inline() {
			continue
		}
		joinEmbeddedJunctors(field.Schema.Underlying())
		for _, name := range junctors {
			value := field.Schema.Value(name)
			if value == nil || jsonval.Equal(value, s.Value(name)) {
				continue
			}
			if hidden := (jsonval.Object{name: value}); !slices.ContainsFunc(all, func(item any) bool { return jsonval.Equal(item, hidden) }) {
				all, changed = append(all, hidden), true
			}
		}
	}
	if changed {
		setKeyword(s, "allOf", all, s.Pos)
	}
}

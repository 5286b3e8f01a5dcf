package lower

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// checkDiscriminator reports what keeps a discriminator from selecting each member of its union.
func checkDiscriminator(s *model.Schema, union model.Union, diags *diag.List) {
	name, pos := union.Discriminator.Value, union.Discriminator.Pos
	field := s.Property(name)
	switch {
	case field == nil:
		diags.Errorf(pos, diag.Union, "the object has no property %q", name).
			WithHint("declare the discriminator as `%s: {type: string, required: true}`", name).Suggest(name, s.PropertyNames())
		return
	case field.Schema.Underlying().Broken:
		return
	case celScalar(field.Schema) != "string" || field.Schema.Value("enum") == nil || field.Schema.Flag("nullable"):
		diags.Errorf(pos, diag.Union, "the discriminator %q is not a string with an enum", name).
			WithHint("declare it here with `type: string`, and its enum follows from the members")
		return
	}
	enum := jsonval.Strings(field.Schema.Value("enum"))
	for _, c := range union.Cases {
		switch member := s.Property(c.Member); {
		case !slices.Contains(enum, c.Value):
			diags.Errorf(c.Pos, diag.Union, "the enum of %q has no value %q", name, c.Value).
				WithHint("add it, or leave the enum to follow from the members").Suggest(c.Value, enum)
		case c.Member == name:
			diags.Errorf(c.Pos, diag.Union, "the discriminator %q cannot be a member", name).
				WithHint("write null for a value that has no member")
		case c.Member != "" && member != nil && member.Schema.Value("default") != nil:
			diags.Errorf(c.Pos, diag.Union, "%q has a default, so it is always set", c.Member).WithHint("remove the default")
		}
	}
}

// lowerMembers ties each member of a union to the discriminator, with a CEL rule or else with OpenAPI keywords.
func lowerMembers(s *model.Schema, union model.Union, options Options) {
	name := union.Discriminator.Value
	optional := !slices.Contains(s.RequiredNames(), name)
	for _, member := range union.Members {
		rule, ok := shorthand.MemberRule(union, member.Value, optional)
		if _, visible := celName(s.Property(member.Value)); ok && visible && options.Rejected[member.Pos] == 0 {
			s.AddLoweredRule(model.Rule{Pos: member.Pos, ValidationRule: rule, Origin: union.Keyword})
			continue
		}
		addJunctors(s, shorthand.MemberSchema(union, member.Value), member.Pos)
	}
}

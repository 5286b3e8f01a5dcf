package history

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/convtable"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// The codes of values that a conversion cannot give.
var (
	UnconvertedRequired = diag.Define(diag.AreaError, "unconverted-required",
		"A version adds a required field that conversion has no value for.",
		"An object that is written through the older version would be invalid in the newer one. "+
			"Give the field a `default`, list it in `computed` and write its hook, or make it optional.")
	DefaultsDisagree = diag.Define(diag.AreaWarning, "defaults-disagree",
		"A move converts one version's default to something other than the next version's.",
		"An object then gets another value depending on the version that it is written through. "+
			"The move's `unit` or `values` is probably wrong.")
)

// newRequired reports a required field that only the newer of the two versions has, and that nothing gives a value.
func (c *linkCheck) newRequired(f *model.PairedField, path openapi.Path) {
	kinds, versions := c.kind.Link.Kinds, c.kind.Resource.Versions
	own, other := kinds[f.Side], kinds[f.Side.Other()]
	if c.hasWebhook && needsValue(f.Field, 0) && slices.Index(versions, own) > slices.Index(versions, other) {
		c.diags.Errorf(f.Pos.Or(own.Pos), UnconvertedRequired, "%s is required in %s, and %s has no value for it",
			path, own.Version(), other.Version()).
			WithHint("give it a `default`, list it in `computed`, say in `moved` where it comes from, or make it optional")
	}
}

// needsValue reports whether a field is required and has no default. An object that may be empty needs no value.
func needsValue(field *model.Field, depth int) bool {
	if !field.Required || field.Schema.Value("default") != nil {
		return false
	}
	return !isStruct(field.Schema) || depth > maxCollectionDepth ||
		slices.ContainsFunc(properties(field.Schema), func(p model.Property) bool { return needsValue(p.Field, depth+1) })
}

// defaults reports two defaults of a field that its move does not convert into each other.
func (c *linkCheck) defaults(f *model.PairedField, paths [2]openapi.Path) {
	var defaults, converted [2]any
	for _, s := range model.Sides {
		if defaults[s] = f.On(s).Schema.Value("default"); defaults[s] == nil {
			return
		}
	}
	for _, s := range model.Sides {
		var isDeclared bool
		converted[s], isDeclared = convtable.ConvertValue(f.Value, s, defaults[s])
		if !isDeclared || jsonval.Equal(converted[s], defaults[s.Other()]) {
			return
		}
	}
	c.diags.Warnf(f.Value.Innermost().Move.From.Pos, DefaultsDisagree,
		"the default %s of %s becomes %s, and %s has the default %s in %s", jsonval.Text(defaults[model.Before]),
		paths[model.Before], jsonval.Text(converted[model.Before]), paths[model.After],
		jsonval.Text(defaults[model.After]), c.kind.Version()).
		WithHint("check the move's `unit` or `values`")
}

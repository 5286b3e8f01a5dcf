package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/generator/internal/diag"
	"github.com/kindsmith/kindsmith/generator/internal/model"
	"github.com/kindsmith/kindsmith/generator/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/generator/internal/openapi"
	"github.com/kindsmith/kindsmith/generator/internal/util/jsonval"
)

// warn reports what the server accepts but is probably a mistake.
func (r *resolver) warn() {
	r.eachSchema(func(s *model.Schema) {
		if r.broken[s] || r.broken[s.Underlying()] {
			return
		}
		r.warnRequired(s)
		r.warnSpelling(s)
		r.warnHiddenDefaults(s)
		for _, field := range s.Fields {
			if field.Pos.File != "" && !field.Inline() && !r.broken[field.Schema.Underlying()] {
				r.warnLostZero(field)
				r.warnInertDefault(field, s)
				r.warnBareMetadata(field, s)
			}
		}
		r.warnHiddenProperties(s)
	})
}

func (r *resolver) warnRequired(s *model.Schema) {
	isOpen := s.Flag(openapi.PreserveUnknown) || s.Flag(openapi.EmbeddedResource) || s.Value("additionalProperties") == true
	for _, name := range s.Required {
		if member(s, name.Value) == nil && !isOpen {
			r.diags.Warnf(name.Pos.Or(s.Pos), diag.UnknownPath, "%q is required, and the object has no such property", name.Value).
				WithHint("the server drops it and then misses it: declare it").Suggest(name.Value, s.PropertyNames())
		}
	}
}

func (r *resolver) warnSpelling(s *model.Schema) {
	if id := s.GoID(); id != model.Duration && id != model.Quantity {
		return
	}
	for _, name := range []string{"pattern", "enum"} {
		if keyword := s.Keywords[name]; keyword.Value != nil && keyword.Value != any(shorthand.DurationPattern) && keyword.Value != any(shorthand.QuantityPattern) && keyword.Pos.File != "" {
			r.diags.Warnf(keyword.Pos, diag.Canonical, "Go respells durations and quantities (4h as 4h0m0s, 1000m as 1), which this %s may refuse", name).
				WithHint("constrain the value with a rule such as `duration(self) >= duration('1m')`")
		}
	}
}

// warnHiddenDefaults warns of defaults inside a value that Go holds as raw JSON or as another type.
func (r *resolver) warnHiddenDefaults(s *model.Schema) {
	if s.As == nil || s.Shape == model.Leaf {
		return
	}
	found := false
	s.Reach(map[*model.Schema]bool{}, func(inner *model.Schema) {
		found = found || inner != s && inner != s.Base && inner.Keywords["default"].Value != nil
	})
	if found {
		r.diags.Warnf(s.Pos, diag.GoLoss, "the server fills in defaults inside this value, and Go, which holds it in another type, cannot").
			WithHint("give it `type: object` and no `go.type`, so that Go gets a struct")
	}
}

func (r *resolver) warnLostZero(field *model.Field) {
	s := field.Schema
	fallback := s.Keyword("default")
	if fallback.Value == nil {
		return
	}
	pos := fallback.Pos.Or(field.Pos)
	if s.Flag("nullable") {
		r.diags.Warnf(pos, diag.LostZero, "Go cannot tell null from unset in %q, so null comes back as the default", field.Name).WithHint("drop `nullable` or the default")
		return
	}
	settings := r.fields[field]
	if s.Pointer || settings.pointer == nil && !settings.values && !settings.tagged && !settings.omitEmpty || slices.Contains([]string{`""`, "0", "false", "{}", "[]"}, jsonval.Text(fallback.Value)) {
		return
	}
	if s.IsGoCollection() && slices.Contains(field.JSONOptions, "omitempty") || !s.IsGoCollection() && r.zeroOf(s).valid {
		r.diags.Warnf(pos, diag.LostZero, "Go cannot tell the zero value of %q from unset, so it comes back as %s", field.Name, jsonval.Text(fallback.Value)).
			WithHint("give the field `go: {pointer: true}`")
	}
}

func (r *resolver) warnInertDefault(field *model.Field, parent *model.Schema) {
	s := field.Schema
	// An object with required fields, or in a union, cannot have an empty default: its absence means something.
	if !mayBeAbsent(field) || s.Value("default") != nil || s.Underlying().Pos.File == "" || len(s.RequiredNames()) > 0 || inUnion(parent, field.Name) {
		return
	}
	for _, property := range s.Properties() {
		if fallback := property.Schema.Keyword("default"); fallback.Value != nil && fallback.Pos.File != "" {
			r.diags.Warnf(field.Pos, diag.InertDefault, "the default of %s.%s has no effect while %[1]s is absent", field.Name, property.Name).
				WithHint("give %s `default: {}`, or `waive: [inert-default]` if its absence means something", field.Name)
			return
		}
	}
}

func inUnion(object *model.Schema, name string) bool {
	return slices.ContainsFunc(object.Unions, func(union model.Union) bool {
		return slices.ContainsFunc(union.Members, func(m model.Located[string]) bool { return m.Value == name })
	})
}

func (r *resolver) warnBareMetadata(field *model.Field, parent *model.Schema) {
	s := field.Schema
	if object := s.Underlying(); field.Name == "metadata" && object.Shape == model.Struct && len(object.Fields) == 0 &&
		!s.Flag(openapi.PreserveUnknown) && !parent.Flag(openapi.EmbeddedResource) {
		r.diags.Warnf(field.Pos, diag.PrunedMetadata, "this metadata has no properties, so the server drops its labels and annotations").WithHint("write `metadata: metav1.ObjectMeta`")
	}
}

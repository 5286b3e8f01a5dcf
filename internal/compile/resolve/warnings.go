package resolve

import (
	"slices"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/model/shorthand"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// warner reports what the server accepts but is probably a mistake.
type warner struct {
	*schemaIndex
	diags *diag.List
	zeros zeroCache
}

func warn(index *schemaIndex, diags *diag.List) {
	w := &warner{index, diags, zeroCache{}}
	w.eachSchema(func(s *model.Schema) {
		if s.Broken || s.Underlying().Broken {
			return
		}
		w.warnRequired(s)
		w.warnCanonicalForm(s)
		w.warnKeywords(s)
		w.warnHiddenDefaults(s)
		for _, field := range s.Fields {
			if field.Pos.File != "" && !field.Inline() && !field.Schema.Underlying().Broken {
				w.warnLostZero(field)
				w.warnInertDefault(field, s)
				w.warnBareMetadata(field, s)
			}
		}
		w.warnHiddenProperties(s)
	})
	w.warnPrunedObjects()
}

// warnPrunedObjects warns of `object` alone, which reads as any object and means an empty one.
func (w *warner) warnPrunedObjects() {
	// A use can make the server keep the content of its type, and a list that of its items.
	isKept := map[*model.Schema]bool{}
	for kind := range w.kinds {
		// The server keeps a kind's own metadata, whatever its schema says.
		if metadata := kind.Meta["metadata"]; metadata != nil {
			isKept[metadata.Underlying()] = true
		}
	}
	for _, parsed := range w.schemas {
		s := parsed.schema
		for _, field := range s.Fields {
			// This has a warning of its own.
			isKept[field.Schema.Underlying()] = isKept[field.Schema.Underlying()] || field.Name == "metadata"
		}
		if s.Flag(openapi.PreserveUnknown) || s.Flag(openapi.EmbeddedResource) || s.Value("additionalProperties") != nil {
			for ; s != nil && !isKept[s.Underlying()]; s = s.Element() {
				if isKept[s.Underlying()] = true; s.Underlying().Shape != model.List {
					break
				}
			}
		}
	}
	for _, parsed := range w.schemas {
		s := parsed.schema
		isBare := s.Shape == model.Struct && len(s.Fields) == 0 &&
			!parsed.block.Has("properties") && !parsed.block.Has("embeds")
		if isBare && !isKept[s] && s.Text("type") == "object" && s.Pos.File != "" && s.Value("maxProperties") == nil {
			w.diags.Warnf(s.Pos, diag.PrunedObject, "this object has no properties, so the server drops all its content").
				WithHint("add `properties` or `preserveUnknownFields: true`; write `properties: {}` if it is meant to be empty").
				WithCRDHint("add `properties`, or `x-kubernetes-preserve-unknown-fields: true` " +
					"(+kubebuilder:pruning:PreserveUnknownFields), unless it is meant to be empty")
		}
	}
}

func (w *warner) warnRequired(s *model.Schema) {
	isOpen := s.Flag(openapi.PreserveUnknown) || s.Flag(openapi.EmbeddedResource) ||
		s.Value("additionalProperties") == true
	for _, name := range s.Required {
		if member(s, name.Value) == nil && !isOpen {
			w.diags.Warnf(name.Pos.Or(s.Pos), diag.UnknownPath,
				"%q is required, and the object has no such property", name.Value).
				WithHint("the server drops it and then misses it: declare it").Suggest(name.Value, s.PropertyNames())
		}
	}
}

func (w *warner) warnCanonicalForm(s *model.Schema) {
	if id := s.GoID(); id != model.Duration && id != model.Quantity {
		return
	}
	for _, name := range []string{"pattern", "enum"} {
		keyword := s.Keywords[name]
		isBuiltIn := keyword.Value == any(shorthand.DurationPattern) || keyword.Value == any(shorthand.QuantityPattern)
		isComplete := name == "enum" && len(missingForms(s)) == 0
		if keyword.Value != nil && !isBuiltIn && !isComplete && keyword.Pos.File != "" {
			w.diags.Warnf(keyword.Pos, diag.Canonical,
				"Go reformats durations and quantities (4h as 4h0m0s, 1000m as 1), which this %s may reject", name).
				WithHint("constrain the value with a rule such as `duration(self) >= duration('1m')`")
		}
	}
}

// warnHiddenDefaults warns of defaults inside a value that Go holds as raw JSON or as another type.
func (w *warner) warnHiddenDefaults(s *model.Schema) {
	if s.As == nil || s.Shape == model.Leaf {
		return
	}
	found := false
	s.Reach(map[*model.Schema]bool{}, func(inner *model.Schema) {
		found = found || inner != s && inner != s.Base && inner.Keywords["default"].Value != nil
	})
	if found {
		w.diags.Warnf(s.Pos, diag.GoLoss,
			"the server fills in defaults inside this value, and Go, which holds it in another type, cannot").
			WithHint("give it `type: object` and no `go.type`, so that Go gets a struct")
	}
}

func (w *warner) warnLostZero(field *model.Field) {
	s := field.Schema
	fallback := s.Keyword("default")
	if fallback.Value == nil {
		return
	}
	pos := fallback.Pos.Or(field.Pos)
	if s.Flag("nullable") {
		w.diags.Warnf(pos, diag.LostZero,
			"Go cannot tell null from unset in %q, so null comes back as the default", field.Name).
			WithHint("drop `nullable` or the default")
		return
	}
	settings := w.fields[field]
	overridden := settings.pointer != nil || settings.values || settings.tagged || settings.omitEmpty
	isZero := slices.Contains([]string{`""`, "0", "false", "{}", "[]"}, jsonval.Text(fallback.Value))
	if s.Pointer || !overridden || isZero {
		return
	}
	if s.IsGoCollection() && slices.Contains(field.JSONOptions, "omitempty") ||
		!s.IsGoCollection() && w.zeros.of(s).valid {
		w.diags.Warnf(pos, diag.LostZero,
			"Go cannot tell the zero value of %q from unset, so it comes back as %s", field.Name,
			jsonval.Text(fallback.Value)).
			WithHint("give the field `go: {pointer: true}`")
	}
}

func (w *warner) warnInertDefault(field *model.Field, parent *model.Schema) {
	s := field.Schema
	// An object with required fields, or in a union, cannot have an empty default: its absence means something.
	if !field.MayBeAbsent() || s.Value("default") != nil || s.Underlying().Pos.File == "" || len(s.RequiredNames()) > 0 ||
		inUnion(parent, field.Name) {
		return
	}
	for _, property := range s.Properties() {
		// Nobody misses an empty text, which Kubernetes' references to objects have as the default of their name.
		if fallback := property.Schema.Keyword("default"); fallback.Value != nil && fallback.Value != "" &&
			fallback.Pos.File != "" {
			w.diags.Warnf(field.Pos, diag.InertDefault,
				"the default of %s.%s has no effect while %[1]s is absent", field.Name, property.Name).
				WithHint("give %s `default: {}`, or `waive: [inert-default]` if its absence means something", field.Name).
				WithCRDHint("give %s `default: {}` (+kubebuilder:default={}), unless its absence means something", field.Name)
			return
		}
	}
}

func inUnion(object *model.Schema, name string) bool {
	return slices.ContainsFunc(object.Unions, func(union model.Union) bool {
		return slices.ContainsFunc(union.Members, func(m model.Located[string]) bool { return m.Value == name })
	})
}

func (w *warner) warnBareMetadata(field *model.Field, parent *model.Schema) {
	s := field.Schema
	if object := s.Underlying(); field.Name == "metadata" && object.Shape == model.Struct && len(object.Fields) == 0 &&
		!s.Flag(openapi.PreserveUnknown) && !parent.Flag(openapi.EmbeddedResource) {
		w.diags.Warnf(field.Pos, diag.PrunedMetadata,
			"this metadata has no properties, so the server drops its labels and annotations").
			WithHint("write `metadata: metav1.ObjectMeta`").
			WithCRDHint("declare them, as controller-gen does with crd:generateEmbeddedObjectMeta=true")
	}
}

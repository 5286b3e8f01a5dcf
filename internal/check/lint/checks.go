package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func described(s *model.Schema) bool { return strings.TrimSpace(s.Text("description")) != "" }

func kindDescription(kind *model.Kind, report reporter) {
	// A version that extends another gets the description with it.
	inherits := kind.Type.Package.Extends != nil && kind.Neighbour != nil && !described(kind.Neighbour.Type.Schema)
	if !described(kind.Type.Schema) && !inherits {
		report(kind.Pos, "kind %s has no description", kind.Resource.Kind)
	}
}

func statusSubresource(kind *model.Kind, report reporter) {
	switch status := kind.Type.Schema.Property("status"); {
	case status != nil && !kind.HasStatusSubresource():
		report(status.Pos, "the status of %s is not a subresource", kind.Resource.Kind)
	case status == nil && kind.HasStatusSubresource() && !kind.Type.Schema.Flag(openapi.PreserveUnknown):
		report(kind.KeyPos["subresources"].Or(kind.Pos), "%s has the status subresource, and no status", kind.Resource.Kind)
	}
}

func requiredStatus(kind *model.Kind, report reporter) {
	status := kind.Type.Schema.Property("status")
	if status != nil && status.Schema.Value("default") == nil &&
		slices.Contains(kind.Type.Schema.RequiredNames(), "status") {
		report(status.Pos, "the status of %s is required", kind.Resource.Kind)
	}
}

// statusField returns a field of a kind's status, or nil.
func statusField(kind *model.Kind, name string) *model.Field {
	return kind.Type.Schema.At(openapi.Path{"status"}).Property(name)
}

func phaseWithoutConditions(kind *model.Kind, report reporter) {
	if phase := statusField(kind, "phase"); phase != nil && statusField(kind, "conditions") == nil {
		report(phase.Pos, "the status of %s has a phase, and no conditions", kind.Resource.Kind)
	}
}

func conditionsShape(kind *model.Kind, report reporter) {
	conditions := statusField(kind, "conditions")
	if conditions != nil && !slices.Contains(conditions.Schema.ListKeys(), "type") {
		report(conditions.Pos, "the conditions of %s are not a list map keyed by \"type\"", kind.Resource.Kind)
	}
}

func unusedTypes(api *model.API, report reporter) {
	used, seen := map[*model.Type]bool{}, map[*model.Schema]bool{}
	var reach func(*model.Schema)
	reach = func(root *model.Schema) {
		root.Reach(seen, func(s *model.Schema) {
			used[s.Type] = true
			for _, goOnly := range []*model.Schema{s.As, s.Key} {
				if goOnly != nil {
					reach(goOnly)
				}
			}
		})
	}
	for _, t := range ownTypes(api) {
		if t.Kind != nil {
			reach(t.Schema)
		}
	}
	// A type that is derived from another has copies of its fields, at the same positions.
	usedAt := map[diag.Pos]bool{}
	for s := range seen {
		for _, f := range s.Fields {
			usedAt[f.Pos] = true
		}
	}
	// Versions share inherited types, so a use in any of them counts.
	for t := range used {
		if t != nil {
			usedAt[t.Pos] = true
		}
	}
	for _, t := range ownTypes(api) {
		copied := len(t.Schema.Fields) > 0 &&
			!slices.ContainsFunc(t.Schema.Fields, func(f *model.Field) bool { return !usedAt[f.Pos] })
		// A package without kinds is there for others to use.
		if t.Kind == nil && !t.Inline() && !t.Opaque && !usedAt[t.Pos] && !copied && len(t.Package.Kinds) > 0 {
			report(t.Pos, "no kind uses the type %s", t.SpecName)
		}
	}
}

var (
	lowerCamel = regexp.MustCompile(`^[a-z][A-Za-z0-9]*$`)
	// Values that start with no letter, such as 8.0 and *, have no case.
	upperCamel = regexp.MustCompile(`^([A-Z][A-Za-z0-9]*$|[^A-Za-z]|$)`)
)

func fieldName(f field, report reporter) {
	if !lowerCamel.MatchString(f.Name) {
		report(f.Pos, "field name %q is not lowerCamelCase", f.Name)
	}
}

func fieldDescription(f field, report reporter) {
	selfEvident := f.owner.Kind != nil && (f.Name == "spec" || f.Name == "status") || f.Schema.Shorthand == "conditions"
	if !selfEvident && !described(f.Schema) {
		report(f.Pos, "%q has no description", f.Name)
	}
}

func requiredDefault(f field, report reporter) {
	if f.Required && f.Schema.Value("default") != nil {
		report(f.Pos, "%q is required, and has a default", f.Name)
	}
}

// holdsObjects reports whether v is a list or a map of objects with fields.
func (v value) holdsObjects(shape model.Shape) bool {
	return v.Underlying().Shape == shape && v.Element().Underlying().Shape == model.Struct
}

func listType(v value, report reporter) {
	// conditions-shape says more about those of a status.
	isConditions := slices.ContainsFunc(v.field.owner.Package.Kinds, func(k *model.Kind) bool {
		return statusField(k, "conditions") == v.field.Field
	})
	if v.holdsObjects(model.List) && v.keywords.ListType == "" && !isConditions {
		report(v.pos, "%s is a list of objects without a list type", v.label)
	}
}

func float(v value, report reporter) {
	if v.keywords.Type == "number" {
		report(v.pos, "%s is a floating-point number", v.label)
	}
}

// boundedFormats allow only short strings.
var boundedFormats = []string{
	"date", "date-time", "uuid", "uuid3", "uuid4", "uuid5", "ipv4", "ipv6", "cidr", "mac",
	"hostname", "k8s-short-name", "k8s-long-name",
}

func unboundedString(v value, report reporter) {
	bounded := v.keywords.MaxLength != nil || v.keywords.Enum != nil || slices.Contains(boundedFormats, v.keywords.Format)
	if v.keywords.Type == "string" && !bounded {
		report(v.pos, "%s is a string without maxLength", v.label)
	}
}

func unboundedList(v value, report reporter) {
	if v.Underlying().Shape == model.List && v.keywords.MaxItems == nil {
		report(v.pos, "%s is a list without maxItems", v.label)
	}
}

func unboundedMap(v value, report reporter) {
	if v.Underlying().Shape == model.Map && v.keywords.MaxProperties == nil {
		report(v.pos, "%s is a map without maxProperties", v.label)
	}
}

func integerSize(v value, report reporter) {
	if v.keywords.Type == "integer" && v.keywords.Format == "" {
		report(v.pos, "%s is an integer without a size", v.label)
	}
}

func enumCase(v value, report reporter) {
	if odd := slices.DeleteFunc(jsonval.Strings(v.keywords.Enum), upperCamel.MatchString); len(odd) > 0 {
		report(v.Keyword("enum").Pos.Or(v.pos), "enum value %q is not UpperCamelCase", odd[0])
	}
}

func boolean(v value, report reporter) {
	if v.keywords.Type == "boolean" {
		report(v.pos, "%s is a boolean", v.label)
	}
}

func nullable(v value, report reporter) {
	if v.keywords.Nullable {
		report(v.pos, "%s is nullable", v.label)
	}
}

func mapOfObjects(v value, report reporter) {
	if v.holdsObjects(model.Map) {
		report(v.pos, "%s is a map of objects", v.label)
	}
}

func ageColumn(kind *model.Kind, report reporter) {
	showsAge := func(column model.Located[jsonval.Object]) bool {
		name := jsonval.Get[string](column.Value["name"])
		return column.Value["jsonPath"] == ".metadata.creationTimestamp" || strings.EqualFold(name, "age")
	}
	if len(kind.Columns) > 0 && !slices.ContainsFunc(kind.Columns, showsAge) {
		report(kind.Columns[0].Pos, "with these columns, `kubectl get` no longer shows AGE")
	}
}

package promises

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kindsmith/kindsmith/internal/model"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// comparison compares what the server stored with what Go wrote, allowing only the documented exceptions.
type comparison struct {
	path string
	// lenient is set where a zero counts as absent: in upstream's types, and where the author opted out of a pointer.
	lenient bool
}

func (c comparison) difference(s *model.Schema, want, got any) string {
	if named := s.GoNamed(); named != nil && named.Package.External && named.ID() != model.RawExtension {
		c.lenient = true
	}
	wantList, gotList := jsonval.Get[[]any](want), jsonval.Get[[]any](got)
	wantObject, gotObject := jsonval.Get[jsonval.Object](want), jsonval.Get[jsonval.Object](got)
	switch {
	case jsonval.Equal(want, got), sameValue(s, want, got),
		c.lenient && isZero(want) && (isZero(got) || s.Value("default") != nil):
		return ""
	case s.Element() != nil && wantList != nil && len(wantList) == len(gotList):
		for i := range wantList {
			item := comparison{fmt.Sprintf("%s[%d]", c.path, i), c.lenient}
			if found := item.difference(s.Element(), wantList[i], gotList[i]); found != "" {
				return found
			}
		}
		return ""
	case s.GoID() != model.RawExtension && wantObject != nil && gotObject != nil:
		return c.members(s, wantObject, gotObject)
	}
	return fmt.Sprintf("%s is %s on the server and %s from Go", c.path, jsonval.Text(want), jsonval.Text(got))
}

func (c comparison) members(s *model.Schema, want, got jsonval.Object) string {
	for _, name := range slices.Concat(jsonval.Keys(want), jsonval.Keys(got)) {
		inner, member := comparison{c.path + "." + name, c.lenient}, s.Element()
		_, wanted := want[name]
		_, written := got[name]
		switch field := s.Property(name); {
		case field != nil && c.path == "" && (name == "metadata" || isEmptyRoot(field, want[name]) && !written):
			continue
		case field != nil:
			member, inner.lenient = field.Schema, c.lenient || optsOut(field) && c.path != "" || inUpstream(s, name)
		case wanted != written:
			return inner.path + " is on one side only"
		case member == nil:
			member = &model.Schema{}
		}
		if found := inner.difference(member, want[name], got[name]); found != "" {
			return found
		}
	}
	return ""
}

func inUpstream(s *model.Schema, name string) bool {
	return slices.ContainsFunc(s.Properties(), func(p model.Property) bool {
		return p.Name == name && p.Pos.File == ""
	})
}

func optsOut(field *model.Field) bool {
	return !field.Schema.Pointer && (slices.Contains(field.JSONOptions, "omitempty") ||
		!field.Schema.IsGoCollection() && (field.OmitsZero() || !field.Required))
}

func isZero(value any) bool {
	if object, ok := value.(jsonval.Object); ok {
		return !slices.ContainsFunc(slices.Collect(maps.Values(object)), func(item any) bool { return !isZero(item) })
	}
	return slices.Contains([]string{"null", "false", "0", `""`, "[]", `"0"`, `"0s"`}, jsonval.Text(value))
}

// sameValue compares what Go writes in a format of its own.
func sameValue(s *model.Schema, want, got any) bool {
	a, b := fmt.Sprint(want), fmt.Sprint(got)
	switch s.GoID() {
	case model.Duration:
		x, err := time.ParseDuration(a)
		return err == nil && x.String() == b
	case model.Quantity:
		x, err := resource.ParseQuantity(a)
		return err == nil && x.String() == b
	case model.Time, model.MicroTime:
		x, errA := time.Parse(time.RFC3339, a)
		y, errB := time.Parse(time.RFC3339, b)
		return errA == nil && (errB == nil && x.Unix() == y.Unix() || x.IsZero() && got == nil)
	}
	return false
}

func isEmptyRoot(field *model.Field, value any) bool {
	return (field.Name == "spec" || field.Name == "status") && !field.Schema.Pointer && value != nil && isZero(value)
}

// hasEmptyRoot reports whether an object has a spec or status that Go takes for absent, and so does not default.
func hasEmptyRoot(object jsonval.Object, kind *model.Kind) bool {
	return slices.ContainsFunc(kind.Type.Schema.Fields, func(field *model.Field) bool {
		return isEmptyRoot(field, object[field.Name])
	})
}

// upstreamSamples stand in where upstream's own schema allows more than its type decodes.
var upstreamSamples = map[string]any{model.IntStr: int64(80), model.Quantity: "1500m", model.Duration: "90s"}

// withinPromise takes out of a value what the promise does not cover: the quirks of upstream's types,
// and what lies below the last level of a recursive type, where the CRD accepts anything.
func withinPromise(value any, s *model.Schema, schema *openapi.Schema) any {
	if sample := upstreamSamples[s.GoID()]; sample != nil && s.Shape == model.Ref && s.Underlying().Pos.File == "" {
		return sample
	}
	list, object := jsonval.Get[[]any](value), jsonval.Get[jsonval.Object](value)
	for i := 0; i < len(list) && s.Element() != nil; i++ {
		list[i] = withinPromise(list[i], s.Element(), schema.Element())
	}
	for name, item := range object {
		field, property := s.Property(name), schema.Property(name)
		switch {
		case field != nil && property != nil:
			object[name] = withinPromise(item, field.Schema, property)
		case s.Underlying().MaxDepth > 0 && schema.Element() == nil:
			delete(object, name)
		case s.Element() != nil:
			object[name] = withinPromise(item, s.Element(), schema.Element())
		}
	}
	return value
}

package apitest

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kindsmith/kindsmith/internal/check/resources"
	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// checkStored reports a last write that does not store what the test expects, in the version that the test names.
func checkStored(test Test, last write) *diag.Diagnostic {
	want := jsonval.Get[jsonval.Object](test.Stored.JSON())
	version, failure := last.subject.versionFor(want, last.Stored, test.Stored.Pos)
	if failure != nil {
		return failure
	}
	stored, unconverted, err := last.subject.Read(last.Stored, version)
	if err == nil {
		err = last.subject.hookBehind(want, version, unconverted)
	}
	if err != nil {
		return cannotRead(test.Stored.Pos, version, err)
	}
	return cmp.Or(last.subject.checkNulls(want, nil, version, test.Stored.Pos), compare(test.Stored, stored, ""))
}

// compare reports the first part of want that a stored value lacks. A list has to have as many items.
func compare(want *yamldoc.Node, stored any, at string) *diag.Diagnostic {
	object, isObject := stored.(jsonval.Object)
	list, isList := stored.([]any)
	switch {
	case want.Kind == yamldoc.Mapping && isObject:
		for _, pair := range want.Pairs {
			if failure := compare(pair.Value, object[pair.Key], at+"."+pair.Key); failure != nil {
				return failure
			}
		}
	case want.Kind == yamldoc.Sequence && isList && len(list) == len(want.Items):
		for i, item := range want.Items {
			if failure := compare(item, list[i], fmt.Sprintf("%s[%d]", at, i)); failure != nil {
				return failure
			}
		}
	case stored == nil && !want.IsNull():
		return failuref(want.Pos, "%s is not stored, and should be %s", at[1:], jsonval.Text(want.JSON()))
	case !jsonval.Equal(want.JSON(), stored):
		return failuref(want.Pos, "%s is stored as %s, not as %s", at[1:], jsonval.Text(stored), jsonval.Text(want.JSON()))
	}
	return nil
}

// checkNulls reports a null for a field that the version cannot have. Such a null removes nothing and is always
// absent, so it hides a misspelt name. A field of the object that is patched may be removed in any case.
func (s *subject) checkNulls(part, patched jsonval.Object, version string, pos diag.Pos) *diag.Diagnostic {
	var walk func(value, old any, schema *openapi.Schema, path openapi.Path) *diag.Diagnostic
	walk = func(value, old any, schema *openapi.Schema, path openapi.Path) (failure *diag.Diagnostic) {
		if schema == nil {
			return nil
		}
		for _, item := range jsonval.Get[[]any](value) {
			failure = cmp.Or(failure, walk(item, nil, schema.Items, path.Child(openapi.Each)))
		}
		object := jsonval.Get[jsonval.Object](value)
		for _, name := range jsonval.Keys(object) {
			inner, was := cmp.Or(schema.Property(name), schema.Element()), jsonval.Get[any](old, name)
			switch isResource := len(path) == 0 || schema.EmbeddedResource; {
			case isResource && name == "metadata":
				inner = metadataSchema
			case isResource && (name == "apiVersion" || name == "kind"):
			case inner == nil && object[name] == nil && was == nil && !schema.PreserveUnknown:
				return invalidf(pos, "%s has no field %s, so its null says nothing", version, path.Child(name)).
					Suggest(name, schema.PropertyNames())
			}
			failure = cmp.Or(failure, walk(object[name], was, inner, path.Child(name)))
		}
		return failure
	}
	return walk(part, patched, s.Schemas[version], nil)
}

// metadataSchema has the names of the fields of ObjectMeta.
var metadataSchema = func() *openapi.Schema {
	schema := &openapi.Schema{}
	for field := range reflect.TypeFor[metav1.ObjectMeta]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		schema.SetProperty(name, &openapi.Schema{PreserveUnknown: true})
	}
	return schema
}()

// checkIgnored reports an accepted write of which the server has ignored a part, because the status is a subresource.
// A test that has that part under `stored` is there to show this.
func checkIgnored(test Test, w write, pos diag.Pos) *diag.Diagnostic {
	if !w.subject.Version(w.version()).HasStatusSubresource() {
		return nil
	}
	for _, name := range jsonval.Keys(w.sent) {
		isIgnored := (name == "status") != (w.verb == resources.UpdateStatus)
		isEmpty := w.old == nil && jsonval.Equal(w.sent[name], jsonval.Object{})
		if isIgnored && !isEmpty && !jsonval.Equal(w.sent[name], w.old[name]) && test.Stored.Get(name) == nil {
			other := "a `status` step"
			if name != "status" {
				other = "an `update` step"
			}
			return invalidf(pos, "the server ignores %s in the %s step, since the status is a subresource", name, w.verb).
				WithHint("write it in %s", other)
		}
	}
	return nil
}

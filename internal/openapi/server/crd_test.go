package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/release"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

// crdWith returns a CRD of a group, with one version for each root schema, which is in YAML.
func crdWith(t *testing.T, group string, schemas ...string) *openapi.CRD {
	t.Helper()
	text := fmt.Sprintf("metadata: {name: as.%s}\nspec:\n  group: %[1]s\n  scope: Cluster\n", group) +
		"  names: {kind: A, plural: as}\n  versions:\n"
	for i, schema := range schemas {
		text += fmt.Sprintf("  - {name: v%d, served: true, storage: %t, subresources: {status: {}}, ", i+1, i == 0) +
			"schema: {openAPIV3Schema: " + schema + "}}\n"
	}
	var object jsonval.Object
	data, err := yaml.YAMLToJSON([]byte(text))
	if err := errors.Join(err, json.Unmarshal(data, &object)); err != nil {
		t.Fatal(err)
	}
	crd, err := openapi.DecodeCRD(object)
	if err != nil {
		t.Fatal(err)
	}
	return crd
}

func withProperty(schema string) string { return "{type: object, properties: {a: " + schema + "}}" }

func withRule(keywords, rule string) string {
	return fmt.Sprintf("{%s, x-kubernetes-validations: [{rule: %q}]}", keywords, rule)
}

func errorsOf(t *testing.T, crd *openapi.CRD) field.ErrorList {
	t.Helper()
	errs, err := ValidateCRD(crd)
	if err != nil {
		t.Fatal(err)
	}
	return errs
}

func causesOf(errs field.ErrorList) []Cause {
	var found []Cause
	for _, err := range errs {
		found = append(found, CauseOf(err))
	}
	return found
}

var tooCostly = withProperty(
	withRule("type: array, items: {type: string}", "self.all(x, self.all(y, x.contains(y)))"))

func TestTheServerHasTheWordsOfEachCause(t *testing.T) {
	const object = "{type: object, properties: {k: {type: string}}}"
	schemas := map[Cause]string{
		RuleCost: tooCostly, TotalCost: tooCostly, ShareOfTotalCost: tooCostly,

		DefaultBreaksPattern:    withProperty("{type: string, pattern: x, default: z}"),
		DefaultHasUnknownFields: withProperty("{type: object, default: {b: 1}}"),
		InvalidPattern:          withProperty("{type: string, pattern: '(?!x)'}"),
		UniqueItems:             withProperty("{type: array, items: {type: string}, uniqueItems: true}"),
		SetItemNotAtomic:        withProperty("{type: array, x-kubernetes-list-type: set, items: " + object + "}"),
		MultilineRule:           withProperty(withRule("type: integer", "self > 1 &&\nself < 5")),
		KeywordAtRoot:           "{type: object, minProperties: 1}",
		NotStructural:           withProperty("{type: string, anyOf: [{type: string}]}"),
		UnapprovedGroup:         object,

		ConstrainedMetadata: "{type: object, properties: {metadata: " + object + "}}",
		OptionalListMapKey: withProperty(
			"{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: " + object + "}"),
		UncorrelatableOldSelf: withProperty(
			"{type: array, items: " + withRule("type: integer", "self == oldSelf") + "}"),
	}
	for _, cause := range causes {
		errs := errorsOf(t, crdWith(t, "a.k8s.io", schemas[cause]))
		if !slices.Contains(causesOf(errs), cause) {
			t.Errorf("no error has the cause %q: %v", cause, errs)
		}
		for _, err := range errs {
			if detail := Detail(err); strings.Contains(detail, "in body") || strings.Contains(detail, "try simplif") {
				t.Errorf("the detail is %q", detail)
			}
		}
	}
}

func TestTheTextOfARuleIsNoCause(t *testing.T) {
	schema := withProperty(withRule("type: integer", "self == '"+string(RuleCost)+"'"))
	if errs := errorsOf(t, crdWith(t, "example.com", schema)); !slices.Equal(causesOf(errs), []Cause{OtherCause}) {
		t.Errorf("got the causes %q for %v", causesOf(errs), errs)
	}
}

func TestAnOlderReleaseHasTheSameCausesOfCost(t *testing.T) {
	crd := crdWith(t, "example.com", tooCostly)
	got, want := causesOf(ValidateRules(crd, release.Default)), causesOf(errorsOf(t, crd))
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAValidationRunsOnceAndGivesTheSameErrors(t *testing.T) {
	t.Setenv("KINDSMITH_CACHE", t.TempDir())
	path, runs := field.NewPath("a"), 0
	errs := func() field.ErrorList {
		return field.ErrorList{
			field.Invalid(path, "text", "no"), field.Required(path, ""), field.Duplicate(path, int64(1<<60+1)),
			field.NotSupported(path, true, []string{"b"}), field.Invalid(path, field.OmitValueType{}, "no"),
		}
	}
	for range 2 {
		got, err := cached(func() (field.ErrorList, error) { runs++; return errs(), nil }, "input")
		if err != nil || runs != 1 || fmt.Sprint(got) != fmt.Sprint(errs()) {
			t.Errorf("after %d runs got %v and %v, want %v", runs, got, err, errs())
		}
	}
}

func TestTheCacheTellsCRDsAndReleasesApart(t *testing.T) {
	t.Setenv("KINDSMITH_CACHE", t.TempDir())
	good := withProperty("{type: integer, maximum: 1, default: 1}")
	bad := withProperty("{type: integer, maximum: 1, default: 2}")
	recent := withProperty(withRule("type: array, maxItems: 5, items: {type: integer}", "self.all(i, v, i < v)"))
	for range 2 {
		for _, c := range []struct {
			name string
			errs field.ErrorList
			want string
		}{
			{"a good CRD", errorsOf(t, crdWith(t, "example.com", good)), ""},
			{"another default", errorsOf(t, crdWith(t, "example.com", bad)), "spec.validation"},
			{"another group", errorsOf(t, crdWith(t, "a.k8s.io", good)), "metadata.annotations"},
			{"a recent release", ValidateRules(crdWith(t, "example.com", recent), 33), ""},
			{"an old release", ValidateRules(crdWith(t, "example.com", recent), 30), "spec.versions[0].schema."},
			{"another version", ValidateRules(crdWith(t, "example.com", good, recent), 30), "spec.versions[1].schema."},
		} {
			if (len(c.errs) == 0) != (c.want == "") || c.want != "" && !strings.HasPrefix(c.errs[0].Field, c.want) {
				t.Errorf("%s: got %v, want errors at %q", c.name, c.errs, c.want)
			}
		}
	}
}

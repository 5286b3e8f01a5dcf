package openapi

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const everyKeyword = `{type: object, format: f, title: t, description: d, externalDocs: {url: u}, nullable: true,
  default: {a: 9007199254740993}, example: [false], enum: [a, 0, null],
  minimum: 0, maximum: 9223372036854775807, multipleOf: 0.5, exclusiveMinimum: true, exclusiveMaximum: true,
  minLength: 0, maxLength: 1, pattern: p, items: {}, minItems: 2, maxItems: 3, uniqueItems: true,
  x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], required: [a], additionalProperties: {type: string},
  properties: {a: {additionalProperties: false}, b: {additionalProperties: true}}, minProperties: 4, maxProperties: 5,
  x-kubernetes-map-type: atomic, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-embedded-resource: true,
  x-kubernetes-int-or-string: true, allOf: [{}], anyOf: [{type: a}], oneOf: [{type: b}], not: {type: c},
  x-kubernetes-validations: [{rule: r, message: m, reason: FieldValueInvalid, optionalOldSelf: true}]}`

func schemaOf(t *testing.T, text string) *Schema {
	t.Helper()
	s, err := DecodeSchema(object(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSchemaKeepsEveryKeyword(t *testing.T) {
	source := object(t, everyKeyword)
	if len(source) != len(keywords) {
		t.Fatalf("the test has %d keywords, and the table %d", len(source), len(keywords))
	}
	if diff := cmp.Diff(source, schemaOf(t, everyKeyword).JSON()); diff != "" {
		t.Error(diff)
	}
}

func TestV1EqualsTheServersDecoding(t *testing.T) {
	source := withVersion(t, "served: true, schema: {openAPIV3Schema: "+everyKeyword+"}")
	want := &apiextensionsv1.CustomResourceDefinition{}
	if err := json.Unmarshal([]byte(jsonval.Text(source)), want); err != nil {
		t.Fatal(err)
	}
	apiextensionsv1.SetObjectDefaults_CustomResourceDefinition(want)
	if got := decode(t, source).V1(); !reflect.DeepEqual(got, want) {
		t.Error(cmp.Diff(want, got))
	}
}

func TestSize(t *testing.T) {
	s := schemaOf(t, everyKeyword)
	s.Description = "a \"<b>\"\n"
	if data, _ := json.Marshal(s.JSON()); s.Size() != len(data) {
		t.Errorf("the size is %d, want %d", s.Size(), len(data))
	}
}

func TestDecodeNamesTheWrongValue(t *testing.T) {
	for text, want := range map[string]string{
		"{properties: {a: {maxLength: 1.5}}}": `properties: "a": maxLength: 1.5 is not a whole number`,
		"{items: [{}]}":                       "items: [{}] is not an object",
		"{required: [1]}":                     "required: 1 is not text",
		"{minimum: '1'}":                      `minimum: "1" is not a number`,
	} {
		if _, err := DecodeSchema(object(t, text)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestWalk(t *testing.T) {
	s := schemaOf(t, `{not: {properties: {x: {}}}, properties: {
      skip: {properties: {c: {}}}, a.io/b: {items: {additionalProperties: {}}}}}`)
	var got []string
	s.Walk(func(path Path, node *Schema) bool {
		got = append(got, path.Describe())
		if s.At(path) != node {
			t.Errorf("At(%s) is another node", path)
		}
		return !slices.Contains(path, "skip")
	})
	if want := `the root,["a.io/b"],["a.io/b"][*],["a.io/b"][*][*],skip`; strings.Join(got, ",") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestTransformLeavesItsInputAndKeepsSharing(t *testing.T) {
	shared := &Schema{Description: "d"}
	s := &Schema{Items: shared, AnyOf: []*Schema{shared}, Properties: map[string]*Schema{"a": shared}}
	got := s.Transform(func(node *Schema) { node.Description = "" })
	if shared.Description != "d" || s.AnyOf[0] != shared || s.Properties["a"] != shared {
		t.Error("the input was changed")
	}
	if got.Items.Description != "" || got.AnyOf[0] != got.Items || got.Properties["a"] != got.Items {
		t.Errorf("got %v", got.JSON())
	}
}

func TestNumbersCompareExactly(t *testing.T) {
	const large = 1 << 53
	if Int(large+1).Compare(Float(large)) != 1 || Int(large).Compare(Int(large+1)) != -1 ||
		Int(2).Compare(Float(2)) != 0 {
		t.Error("numbers compare as float64")
	}
}

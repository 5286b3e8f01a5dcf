package randobject

import (
	"math/rand/v2"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/openapi/server"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const schemaText = `
type: object
required: [spec]
properties:
  metadata: {type: object, properties: {name: {type: string, maxLength: 5}}}
  spec:
    type: object
    oneOf: [{required: [git]}, {required: [s3]}]
    properties:
      git: {type: string, pattern: '^[a-z]+\.git$', minLength: 8}
      s3: {type: string, format: uri}
      flag: {type: boolean}
      big: {type: integer, format: int64}
      step: {type: integer, minimum: 1, maximum: 50, multipleOf: 5}
      ratio: {type: number, minimum: 0, maximum: 1, exclusiveMinimum: true}
      maybe: {type: string, nullable: true}
      port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: '^[0-9.]+(m|Gi)?$'}
      tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
      users:
        type: array
        minItems: 2
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name]
        items: {type: object, required: [name], properties: {name: {type: string}}}
      limits: {type: object, additionalProperties: {type: integer, format: int32}}
      open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: boolean}}}
      anything: {x-kubernetes-preserve-unknown-fields: true}
      pod: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
`

func TestObjectsAreValidSeededAndAtTheEdges(t *testing.T) {
	var decoded jsonval.Object
	if err := utilyaml.Unmarshal([]byte(schemaText), &decoded); err != nil {
		t.Fatal(err)
	}
	schema, err := openapi.DecodeSchema(decoded)
	if err != nil {
		t.Fatal(err)
	}
	crd := &openapi.CRD{Schemas: map[string]*openapi.Schema{"v1": schema}}
	crd.Spec.Group, crd.Spec.Names.Kind = "a.io", "A"
	crd.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{{Name: "v1", Served: true}}
	validator := server.NewValidator(crd, 0)
	var all strings.Builder
	const objects = 300
	rejected := 0
	for seed := range uint64(objects) {
		object := New(schema, rand.New(rand.NewPCG(seed, 0)))
		if !jsonval.Equal(object, New(schema, rand.New(rand.NewPCG(seed, 0)))) {
			t.Fatalf("seed %d gives two objects", seed)
		}
		object["apiVersion"], object["kind"] = "a.io/v1", "A"
		if result := validator.Create(object); result.Accepted() {
			all.WriteString(jsonval.Text(object))
		} else {
			rejected++
			t.Log(result.Problems)
		}
	}
	if rejected > objects/20 {
		t.Errorf("%d of %d objects are rejected", rejected, objects)
	}
	for _, edge := range []string{
		`"flag":false`, `"big":0`, `"big":9223372036854775807`, `"maybe":null`, `"maybe":""`,
		`"tags":[]`, `"limits":{}`, `"port":"1000m"`, `"open":{"Name"`,
	} {
		if !strings.Contains(all.String(), edge) {
			t.Errorf("no object has %s", edge)
		}
	}
}

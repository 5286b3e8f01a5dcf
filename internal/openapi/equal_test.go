package openapi

import (
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

func object(t *testing.T, text string) jsonval.Object {
	t.Helper()
	nodes, _ := yamldoc.Parse("crd.yaml", []byte(text), yamldoc.Spec, diag.Sources{}, new(diag.List))
	if len(nodes) != 1 {
		t.Fatalf("cannot read %s", text)
	}
	return jsonval.Get[jsonval.Object](nodes[0].JSON())
}

func withVersion(t *testing.T, keys string) jsonval.Object {
	t.Helper()
	return object(t, "{spec: {names: {kind: A}, versions: [{name: v1, "+keys+"}]}}")
}

func TestEqualCRDs(t *testing.T) {
	schema := func(keys string) string { return "schema: {openAPIV3Schema: {" + keys + "}}" }
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{"subresources: {}, deprecated: false", "", true},
		{"subresources: {status: {}}", "", false},
		{schema("required: [b, a], nullable: false, description: ''"), schema("required: [a, b]"), true},
		{
			schema("properties: {kind: {type: string, description: x}, metadata: {type: object}}, type: object"),
			schema("type: object"), true,
		},
		{
			schema("properties: {metadata: {type: object, properties: {name: {maxLength: 1}}}}"),
			schema("properties: {metadata: {type: object}}"), false,
		},
		{schema("properties: {a: {minimum: 0}}"), schema("properties: {a: {}}"), false},
		{schema("properties: {a: {default: false}}"), schema("properties: {a: {}}"), false},
		{schema("properties: {a: {default: {b: []}}}"), schema("properties: {a: {default: {}}}"), false},
		{schema("properties: {a: {additionalProperties: false}}"), schema("properties: {a: {}}"), false},
		{schema("properties: {a: {description: x}}"), schema("properties: {a: {}}"), false},
	} {
		found := decode(t, withVersion(t, c.a)).Differences(decode(t, withVersion(t, c.b)))
		if len(found) == 0 != c.equal {
			t.Errorf("%s and %s: %v", c.a, c.b, found)
		}
	}
}

func decode(t *testing.T, source jsonval.Object) *CRD {
	t.Helper()
	crd, err := DecodeCRD(source)
	if err != nil {
		t.Fatal(err)
	}
	return crd
}

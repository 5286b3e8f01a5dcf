package server

import (
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
	"github.com/kindsmith/kindsmith/internal/openapi"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const widgetCRD = `
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1alpha1, served: false,
       schema: &loose {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
    - {name: v1beta1, served: true, deprecated: true, schema: *loose}
    - name: v1
      served: true
      storage: true
      subresources: {status: {}, scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-validations:
                - {rule: "!has(self.min) || self.min <= self.replicas", message: min is above replicas}
              properties:
                replicas: {type: integer, default: 1}
                min: {type: integer, format: int32}
                class: {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
                short: {type: string, maxLength: 3}
                tags: {type: array, items: {type: string}, x-kubernetes-list-type: set}
                limits: {type: object, additionalProperties: {type: integer, maximum: 9}}
                users: {type: array, items: {type: object, required: [name], properties: {name: {type: string}}}}
                source: {type: object, properties: {git: {type: string}, s3: {type: string}},
                         oneOf: [{required: [git]}, {required: [s3]}]}
                template: {type: object, x-kubernetes-embedded-resource: true,
                           x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              properties: {replicas: {type: integer}, phase: {type: string, enum: [Up, Down]}}
`

func widgets(t *testing.T) *Validator {
	t.Helper()
	var object jsonval.Object
	if err := yaml.UnmarshalStrict([]byte(widgetCRD), &object); err != nil {
		t.Fatal(err)
	}
	crd, err := openapi.DecodeCRD(object)
	if err != nil {
		t.Fatal(err)
	}
	return NewValidator(crd, 0)
}

func parse(t *testing.T, text string) *yamldoc.Node {
	t.Helper()
	var diags diag.List
	documents, _ := yamldoc.Parse("w.yaml", []byte(text), yamldoc.Manifest, diag.Sources{}, &diags)
	if diags.Errors() > 0 {
		t.Fatal(diags.Sorted())
	}
	return documents[0]
}

// widget lays the given root fields over a valid object.
func widget(t *testing.T, fields string) jsonval.Object {
	t.Helper()
	text := "{<<: {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}, " + fields + "}"
	return jsonval.Get[jsonval.Object](parse(t, text).JSON())
}

func expect(t *testing.T, result Result, path, message string) {
	t.Helper()
	if message == "" {
		if !result.Accepted() {
			t.Errorf("refused: %v", result.Problems)
		}
		return
	}
	for _, problem := range result.Problems {
		if problem.Path == path && strings.Contains(problem.Message, message) {
			return
		}
	}
	t.Errorf("want %q at %q, got %#v", message, path, result.Problems)
}

func TestCreate(t *testing.T) {
	v := widgets(t)
	for _, c := range []struct{ fields, path, message string }{
		{"spec: {replicas: 2.0, short: null}", "", ""},
		{"status: {phase: Sideways}", "", ""},
		{"metadata: {generateName: w-, resourceVersion: '7'}", "", ""},
		{"spec: {replica: 2}", "spec.replica", "unknown field"},
		{"status: {phases: Up}", "status.phases", "unknown field"},
		{"metadata: {name: w, label: {}}", "metadata.label", "unknown field"},
		{"metadata: {name: w, labels: {a: b, v: 1.5}}", "metadata.labels.v", "malformed"},
		{"metadata: {name: W}", "metadata.name", "RFC 1123"},
		{"metadata: null", "metadata.name", "name or generateName is required"},
		{"spec: {min: 2}", "spec", "min is above replicas"},
		{"spec: {min: 5000000000}", "spec.min", "int32"},
		{"spec: {replicas: -1}", ".spec.replicas", "non-negative"},
		{"spec: {replicas: 2147483648}", ".spec.replicas", "less than or equal"},
		{"spec: {tags: [a, a]}", "spec.tags[1]", "Duplicate"},
		{"spec: {users: [{}]}", "spec.users[0].name", "Required"},
		{"spec: {source: {git: a, s3: b}}", "spec.source", "one and only one"},
		{"spec: {template: {apiVersion: v1}}", "spec.template.kind", "Required"},
		{"spec: {class: " + strings.Repeat("x", writepath.MaxStoredSize) + "}", "", "etcd stores at most"},
		{"apiVersion: example.com/v1alpha1", "apiVersion", "not served"},
		{"apiVersion: example.com/v2", "apiVersion", "not served"},
		{"kind: Gadget", "kind", "must be Widget"},
	} {
		t.Run(c.fields[:min(len(c.fields), 40)], func(t *testing.T) {
			expect(t, v.Create(widget(t, c.fields)), c.path, c.message)
		})
	}
}

func TestUpdate(t *testing.T) {
	v := widgets(t)
	for _, c := range []struct{ old, fields, path, message string }{
		{"spec: {class: a}", "spec: {class: a, replicas: 2}", "", ""},
		{"spec: {class: a}", "spec: {class: b}", "spec.class", "is immutable"},
		{"spec: {short: long}", "spec: {short: long, replicas: 2}", "", ""},
		{"spec: {short: long}", "spec: {short: longer}", "spec.short", "Too long"},
		{"spec: {tags: [a, a]}", "spec: {tags: [a, a, a]}", "", ""},
		{"spec: {tags: [a]}", "spec: {tags: [a, a]}", "spec.tags[1]", "Duplicate"},
		{"metadata: {name: w, uid: a}", "metadata: {name: w, uid: b}", "metadata.uid", "immutable"},
		{"spec: {}", "metadata: {name: w, finalizers: ['a b']}", "metadata.finalizers", "Invalid"},
		{"apiVersion: example.com/v1beta1, spec: {class: a}", "spec: {class: b}", "spec.class", "is immutable"},
	} {
		t.Run(c.fields, func(t *testing.T) {
			expect(t, v.Update(widget(t, c.fields), widget(t, c.old)), c.path, c.message)
		})
	}
	v = widgets(t)
	v.crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter}
	expect(t, v.Update(widget(t, "spec: {}"), widget(t, "apiVersion: example.com/v1beta1")), "apiVersion",
		"conversion webhook")
}

func TestUpdateStatus(t *testing.T) {
	v, old := widgets(t), widget(t, "spec: {}")
	expect(t, v.UpdateStatus(widget(t, "status: {phase: Sideways}"), old), "status.phase", "Unsupported value")
	expect(t, v.UpdateStatus(widget(t, "status: {replicas: -1}"), old), ".status.replicas", "non-negative")
	stored := v.UpdateStatus(widget(t, "spec: {replicas: 9}, status: {phase: Up}"), old).Stored
	if got := jsonval.Text([]any{stored["spec"], stored["status"]}); got != `[{"replicas":1},{"phase":"Up"}]` {
		t.Errorf("spec and status are %s", got)
	}
}

func TestStored(t *testing.T) {
	object := widget(t, "apiVersion: example.com/v1beta1, spec: {lost: 1}, metadata: {name: w, uid: u}")
	before := jsonval.Text(object)
	result := widgets(t).Create(object)
	want := `{"apiVersion":"example.com/v1beta1","kind":"Widget",` +
		`"metadata":{"generation":1,"name":"w","namespace":"default"},"spec":{"replicas":1}}`
	if got := jsonval.Text(result.Stored); got != want {
		t.Errorf("stored %s", got)
	}
	if result.Deprecation != "example.com/v1beta1 Widget is deprecated; use example.com/v1 Widget" {
		t.Errorf("warned %q", result.Deprecation)
	}
	if jsonval.Text(object) != before {
		t.Error("the argument was changed")
	}
}

func TestCheckPart(t *testing.T) {
	root, err := widgets(t).Schema("v1")
	if err != nil {
		t.Fatal(err)
	}
	spec := root.Property("spec")
	for _, c := range []struct {
		schema    *Schema
		good, bad any
	}{
		{spec, jsonval.Object{"min": int64(1)}, jsonval.Object{"min": int64(2)}},
		{spec.Property("tags"), []any{"a", "b"}, []any{"a", "a"}},
		{spec.Property("limits").Element(), int64(9), int64(10)},
		{spec.Property("template"), jsonval.Object{"apiVersion": "v1", "kind": "Pod"}, jsonval.Object{}},
	} {
		if problems := c.schema.Check(c.good); len(problems) > 0 {
			t.Errorf("%v: %v", c.good, problems)
		}
		if len(c.schema.Check(c.bad)) == 0 {
			t.Errorf("%v passes", c.bad)
		}
	}
}

package writepath_test

import (
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/internal/fixed/writepath"
)

const widgetCRD = `
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
  - name: v0
    schema: &schema
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-validations: [{rule: self.size != 13, message: unlucky}]
            properties:
              size: {type: integer, default: 1, maximum: 20}
              mode: {type: string, enum: [a, b]}
              class: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
          status: {type: object, properties: {ready: {type: integer, minimum: 0}}}
  - {name: v1, served: true, storage: true, subresources: {status: {}}, schema: *schema}
`

type widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Size int `json:"size,omitempty"`
	} `json:"spec"`
}

func (w *widget) DeepCopyObject() runtime.Object { return w }

// countingFS records the files that are read.
type countingFS struct {
	fs.FS
	opened []string
}

func (c *countingFS) Open(name string) (fs.File, error) {
	c.opened = append(c.opened, name)
	return c.FS.Open(name)
}

func newKinds(t *testing.T) (*writepath.Kinds, *countingFS) {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte(widgetCRD))
	if err != nil {
		t.Fatal(err)
	}
	definitions := []writepath.Definition{
		{Group: "example.com", Kind: "Widget", Plural: "widgets"},
		{Group: "example.com", Kind: "Gadget", Plural: "gadgets"},
	}
	files := &countingFS{FS: fstest.MapFS{definitions[0].File(): {Data: data}}}
	return writepath.NewKinds(files, runtime.NewScheme(), definitions), files
}

func object(t *testing.T, fields string) *unstructured.Unstructured {
	t.Helper()
	content := writepath.Object{"apiVersion": "example.com/v1", "kind": "Widget"}
	content["metadata"] = writepath.Object{"name": "w"}
	if err := yaml.Unmarshal([]byte("{"+fields+"}"), &content); err != nil {
		t.Fatal(err)
	}
	return &unstructured.Unstructured{Object: content}
}

// expect compares errors, each as its path, type and origin.
func expect(t *testing.T, errs field.ErrorList, want ...string) {
	t.Helper()
	var got []string
	for _, err := range errs {
		got = append(got, strings.TrimSpace(err.Field+" "+string(err.Type)+" "+err.Origin))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q: %v", got, want, errs)
	}
}

func TestValidate(t *testing.T) {
	kinds, _ := newKinds(t)
	for fields, want := range map[string][]string{
		"spec: {}":                      nil,
		"spec: {}, status: {ready: -1}": nil,
		"spec: {size: 21}":              {"spec.size FieldValueInvalid"},
		"spec: {size: 13}":              {"spec FieldValueInvalid rule"},
		"spec: {sise: 1}":               {"spec.sise FieldValueForbidden unknown-field"},
		"spec: {size: 13, mode: c}":     {"spec.mode FieldValueNotSupported", "<nil> FieldValueInvalid skipped-rules"},
		"metadata: {}":                  {"metadata.name FieldValueRequired", "<nil> FieldValueInvalid skipped-rules"},
		"kind: Gizmo":                   {"kind FieldValueInvalid request"},
		"apiVersion: other.com/v1":      {"kind FieldValueInvalid request"},
		"apiVersion: example.com/v0":    {"apiVersion FieldValueInvalid request"},
		"apiVersion: example.com/v2":    {"apiVersion FieldValueInvalid request"},
		"kind: ''":                      {"<nil> FieldValueInvalid request"},
	} {
		t.Run(fields, func(t *testing.T) {
			sent := object(t, fields)
			expect(t, kinds.Validate(t.Context(), sent), want...)
			if difference := cmp.Diff(object(t, fields), sent); difference != "" {
				t.Errorf("the object has changed:\n%s", difference)
			}
		})
	}
	expect(t, kinds.Validate(t.Context(), nil), "<nil> FieldValueInvalid request")
	expect(t, kinds.Validate(t.Context(), (*widget)(nil)), "<nil> FieldValueInvalid request")
}

func TestValidateUpdates(t *testing.T) {
	kinds, _ := newKinds(t)
	ctx, old := t.Context(), object(t, "spec: {class: a, size: 30}")
	expect(t, kinds.ValidateUpdate(ctx, object(t, "spec: {class: a, size: 30, mode: a}"), old))
	changed := object(t, "spec: {class: b}, status: {ready: -1}")
	expect(t, kinds.ValidateUpdate(ctx, changed, old), "spec.class FieldValueInvalid rule")
	expect(t, kinds.ValidateStatusUpdate(ctx, changed, old), "status.ready FieldValueInvalid")
	expect(t, kinds.ValidateUpdate(ctx, old, nil), "<nil> FieldValueInvalid old-object")
	expect(t, kinds.ValidateUpdate(ctx, old, object(t, "kind: Gadget")), "kind FieldValueInvalid old-object")
}

func TestValidateConvertedRunsEveryRule(t *testing.T) {
	kinds, _ := newKinds(t)
	unserved := object(t, "apiVersion: example.com/v0, spec: {size: 13, mode: c}")
	expect(t, kinds.ValidateConverted(t.Context(), unserved.Object, nil, ""),
		"spec.mode FieldValueNotSupported", "spec FieldValueInvalid rule")
}

func TestTypedObjects(t *testing.T) {
	kinds, _ := newKinds(t)
	typed := &widget{ObjectMeta: metav1.ObjectMeta{Name: "w"}}
	typed.Spec.Size = 21
	expect(t, kinds.Validate(t.Context(), typed), "<nil> FieldValueInvalid request")
	kinds.Scheme.AddKnownTypeWithName(schema.FromAPIVersionAndKind("example.com/v1", "Widget"), typed)
	expect(t, kinds.Validate(t.Context(), typed), "spec.size FieldValueInvalid")
}

func TestAKindIsReadOnceAndOnlyWhenUsed(t *testing.T) {
	kinds, files := newKinds(t)
	sent := object(t, "spec: {size: 13}")
	var running sync.WaitGroup
	for range 8 {
		running.Go(func() { expect(t, kinds.Validate(t.Context(), sent), "spec FieldValueInvalid rule") })
	}
	running.Wait()
	if want := []string{"crds/example.com_widgets.json"}; !slices.Equal(files.opened, want) {
		t.Errorf("read %q, want %q", files.opened, want)
	}
}

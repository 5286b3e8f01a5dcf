package e2e

import (
	"fmt"
	"path"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kindsmith/kindsmith/generator"
	"github.com/kindsmith/kindsmith/golden/apiserver"
)

// installPlain generates and installs a spec of one kind that names no target and sets no option.
func (j judge) installPlain(t *testing.T, group, declarations string) {
	t.Helper()
	spec := fmt.Appendf(nil, "kindsmith: v1\ngroup: %s\nversion: v1\n%s", group, declarations)
	result, err := generator.Generate(writeSpec(t, spec))
	must(t, err)
	if result.Failed() {
		t.Fatal(result.Diagnostics)
	}
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, file := range result.Files {
		if path.Ext(file.Path) == ".yaml" {
			crds = append(crds, apiserver.ParseCRDs(t, file.Content)...)
		}
	}
	j.Install(t, crds...)
}

func plainObject(t *testing.T, group, name, fields string) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	text := fmt.Sprintf("{apiVersion: %s/v1, kind: Thing, metadata: {name: %s}, %s}", group, name, fields)
	must(t, utilyaml.Unmarshal([]byte("---\n"+text), &object.Object))
	return object
}

// checkDefaultGuards shows that a spec without a target keeps out what Go cannot decode.
func (j judge) checkDefaultGuards(t *testing.T) {
	const group = "guards.example.com"
	j.installPlain(t, group, `kinds: {Thing: {spec: {
  validations: ["self.?s.optMap(x, x.matches('^a+$')).orValue(true)"],
  properties: {i: int32, d: metav1.Duration, v: metav1.GroupVersion, p: corev1.Probe, s: {type: string, maxLength: 9},
    e: {type: duration, enum: [1h]}}}}}`)
	for spec, isValid := range map[string]bool{
		"i: 2147483647": true, "i: 3000000000": false, "d: 48h": true, "d: 2d": false,
		"v: apps/v1": true, "v: a/b/c": false, "v: {group: apps, version: v1}": false,
		"p: {periodSeconds: 1}": true, "p: {periodSeconds: 3000000000}": false,
		"s: aa": true, "s: ab": false, "e: 1h0m0s": true, "e: 2h": false,
	} {
		_, err := j.DryRun(t.Context(), plainObject(t, group, "a", "spec: {"+spec+"}"))
		if isValid != (err == nil) || err != nil && !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) {
			t.Errorf("%s: want valid to be %t, got %v", spec, isValid, err)
		}
	}
}

// checkImmutable tries the changes that the server's == is apt to miss.
func (j judge) checkImmutable(t *testing.T) {
	const group, nullable = "immutable.example.com", "{a: {type: string, nullable: true}, b: string}"
	cases := []struct{ schema, stored, changed string }{
		{"type: string, maxLength: 9", "a", "b"},
		{"type: string, maxLength: 9, nullable: true", "a", "null"},
		{"properties: {a: any}", "{a: {x: 1}}", "{a: {z: 1}}"},
		{"properties: {a: any, b: any}", "{a: 1}", "{b: 1}"},
		{"properties: {a: map<any>}", "{a: {k: {x: 1}}}", "{a: {k: {z: 1}}}"},
		{"properties: {a: list<any>}", "{a: [{x: 1}]}", "{a: [{z: 1}]}"},
		{"properties: " + nullable, "{b: x}", "{a: null}"},
		{"additionalProperties: {properties: " + nullable + "}", "{k: {b: x}}", "{k: {a: null}}"},
		{"items: {properties: " + nullable + "}", "[{b: x}]", "[{a: null}]"},
		{"properties: {a-b: bool, 3d: bool}", "{3d: true}", "{a-b: true}"},
		{"type: map<string>", "{a: x}", "{b: x}"},
	}
	var properties []string
	for i, c := range cases {
		properties = append(properties, fmt.Sprintf("f%d: {immutable: true, %s}", i, c.schema))
	}
	j.installPlain(t, group, "kinds: {Thing: {subresources: {status: {}}, spec: {properties: {"+
		strings.Join(properties, ", ")+"}}, status: {properties: {a: bool, id: {type: int64, immutable: true}}}}}")
	update := func(stored *unstructured.Unstructured, fields string, subresource ...string) error {
		next := plainObject(t, group, stored.GetName(), fields)
		next.SetResourceVersion(stored.GetResourceVersion())
		updated, err := j.Update(t.Context(), next, subresource...)
		if err == nil {
			*stored = *updated
		}
		return err
	}
	isRefused := func(err error) bool { return err != nil && strings.Contains(err.Error(), "is immutable") }
	for i, c := range cases {
		withValue := func(value string) string { return fmt.Sprintf("spec: {f%d: %s}", i, value) }
		stored, err := j.Create(t.Context(), plainObject(t, group, fmt.Sprint("o", i), withValue(c.stored)))
		must(t, err)
		must(t, update(stored, withValue(c.stored)))
		for _, fields := range []string{withValue(c.changed), "spec: {}"} {
			if err := update(stored, fields); !isRefused(err) {
				t.Errorf("{%s}: %s to %s: %v", c.schema, c.stored, fields, err)
			}
		}
	}

	stored, err := j.Create(t.Context(), plainObject(t, group, "status", "spec: {}"))
	must(t, err)
	must(t, update(stored, "status: {a: true}", "status"))
	must(t, update(stored, "status: {id: 1}", "status"))
	for _, fields := range []string{"status: {id: 2}", "status: {a: true}", "spec: {}"} {
		if err := update(stored, fields, "status"); !isRefused(err) {
			t.Errorf("a status with the id 1 to %s: %v", fields, err)
		}
	}
}

// checkEqualVersions installs a CRD that fits in etcd only because its versions have one schema.
func (j judge) checkEqualVersions(t *testing.T) {
	j.installPlain(t, "equal.example.com", `kinds: {Thing: {storage: true, spec: {properties: {
  a: corev1.PodTemplateSpec, b: corev1.PodTemplateSpec, c: corev1.PodTemplateSpec}}}}
---
{group: equal.example.com, version: v2, extends: v1}`)
}

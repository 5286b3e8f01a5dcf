package compat

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	stores "github.com/kindsmith/kindsmith/golden/cases/conversions/api/install"
	tasks "github.com/kindsmith/kindsmith/golden/cases/versions/api/install"
)

var record = flag.String("record", "", "store today's annotations as those of the release with this name")

// conversion is an object and what a release made of it in another version.
type conversion struct {
	Original  *unstructured.Unstructured `json:"original"`
	Converted *unstructured.Unstructured `json:"converted"`
}

func TestReleasedAnnotationsRestore(t *testing.T) {
	scheme := runtime.NewScheme()
	must(t, stores.AddToScheme(scheme))
	must(t, tasks.AddToScheme(scheme))
	if *record != "" {
		recordRelease(t, scheme, *record)
	}
	files, err := filepath.Glob("testdata/releases/*.yaml")
	if len(files) == 0 {
		t.Fatalf("found no release: %v", err)
	}
	for _, file := range files {
		for _, c := range readList[conversion](t, file) {
			restored := convert(t, scheme, c.Converted, c.Original.GroupVersionKind().GroupVersion())
			if difference := cmp.Diff(c.Original, restored); difference != "" {
				t.Errorf("%s: from %v (-want +got):\n%s", file, c.Converted.GetAnnotations(), difference)
			}
		}
	}
}

// recordRelease converts testdata/objects.yaml to every version, and stores the results that have an annotation.
func recordRelease(t *testing.T, scheme *runtime.Scheme, name string) {
	t.Helper()
	var conversions []conversion
	for _, object := range readList[*unstructured.Unstructured](t, "testdata/objects.yaml") {
		object.SetName("example")
		group := object.GroupVersionKind().Group
		for _, version := range scheme.PrioritizedVersionsForGroup(group) {
			converted := convert(t, scheme, object, version)
			if converted.GetAnnotations()[group+"/conversion-data"] != "" {
				conversions = append(conversions, conversion{Original: object, Converted: converted})
			}
		}
	}
	text, err := yaml.Marshal(conversions)
	must(t, err)
	must(t, os.WriteFile(filepath.Join("testdata/releases", name+".yaml"), text, 0o666))
}

// convert goes from JSON to JSON, as a webhook does.
func convert(
	t *testing.T, scheme *runtime.Scheme, in *unstructured.Unstructured, to schema.GroupVersion,
) *unstructured.Unstructured {
	t.Helper()
	typed, err := scheme.New(in.GroupVersionKind())
	must(t, err)
	text, err := in.MarshalJSON()
	must(t, err)
	must(t, json.Unmarshal(text, typed))
	converted, err := scheme.ConvertToVersion(typed, to)
	must(t, err)
	text, err = json.Marshal(converted)
	must(t, err)
	out := &unstructured.Unstructured{}
	must(t, out.UnmarshalJSON(text))
	return out
}

func readList[T any](t *testing.T, file string) []T {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	var list []T
	must(t, yaml.UnmarshalStrict(text, &list))
	if len(list) == 0 {
		t.Fatalf("%s is empty", file)
	}
	return list
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

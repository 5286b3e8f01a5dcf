package apiserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// ParseObjects reads the documents of a YAML or JSON stream, as kubectl does.
func ParseObjects(tb testing.TB, text []byte) []*unstructured.Unstructured {
	tb.Helper()
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(text))
	for {
		var document json.RawMessage
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return objects
		}
		object := &unstructured.Unstructured{}
		if err == nil && len(document) > 0 {
			err = utiljson.Unmarshal(document, &object.Object)
		}
		if err != nil {
			tb.Fatal(err)
		}
		if object.Object != nil {
			objects = append(objects, object)
		}
	}
}

// ReadObjects reads a YAML file, or all those in and below a directory.
func ReadObjects(tb testing.TB, path string) []*unstructured.Unstructured {
	tb.Helper()
	var objects []*unstructured.Unstructured
	err := filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(name) != ".yaml" {
			return err
		}
		text, err := os.ReadFile(name)
		objects = append(objects, ParseObjects(tb, text)...)
		return err
	})
	if err != nil {
		tb.Fatal(err)
	}
	return objects
}

// ReadCRDs returns the CRDs among what ReadObjects reads, and fails the test if there is none.
func ReadCRDs(tb testing.TB, path string) []*apiextensionsv1.CustomResourceDefinition {
	tb.Helper()
	crds := crdsAmong(tb, ReadObjects(tb, path))
	if len(crds) == 0 {
		tb.Fatalf("no CRD in %s", path)
	}
	return crds
}

// ParseCRDs returns the CRDs in a YAML stream.
func ParseCRDs(tb testing.TB, text []byte) []*apiextensionsv1.CustomResourceDefinition {
	tb.Helper()
	return crdsAmong(tb, ParseObjects(tb, text))
}

func crdsAmong(tb testing.TB, objects []*unstructured.Unstructured) []*apiextensionsv1.CustomResourceDefinition {
	tb.Helper()
	var crds []*apiextensionsv1.CustomResourceDefinition
	for _, object := range objects {
		if object.GetKind() != "CustomResourceDefinition" {
			continue
		}
		crd := &apiextensionsv1.CustomResourceDefinition{}
		text, err := object.MarshalJSON()
		if err == nil {
			err = utiljson.Unmarshal(text, crd)
		}
		if err != nil {
			tb.Fatalf("%s: %v", object.GetName(), err)
		}
		crds = append(crds, crd)
	}
	return crds
}

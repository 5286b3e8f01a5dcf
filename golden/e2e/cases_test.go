package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/cbor"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/golden/cases"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

// TestCases installs the CRDs of every golden case, and tries its accepted.yaml and rejected.yaml.
func TestCases(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t)
	for _, c := range cases.All {
		t.Run(c.Name, func(t *testing.T) {
			crds := apiserver.ReadCRDs(t, firstSet(c.Name))
			server.Install(t, crds...)
			defer server.Uninstall(t, crds...)
			for _, crd := range crds {
				for _, version := range crd.Spec.Versions {
					if version.Served {
						listThroughClient(t, server, c, schema.GroupVersionKind{
							Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.ListKind,
						}, crd.Spec.Names.Kind)
					}
				}
			}
			examples := filepath.Join("../../specs", c.Name)
			for _, object := range optionalObjects(t, examples, "accepted.yaml") {
				stored, err := server.DryRun(t.Context(), object)
				if err != nil {
					t.Fatalf("%s: %v", object.GetName(), err)
				}
				checkThroughGo(t, c.NewScheme(), object, stored)
				// That case has a field with the JSON option "string", which the CBOR codec ignores.
				if c.Name != "target" {
					checkThroughCBOR(t, c.NewScheme(), stored)
				}
			}
			checkRejected(t, server, optionalObjects(t, examples, "rejected.yaml"))
		})
	}
}

// firstSet returns where a case has each of its CRDs once.
func firstSet(name string) string {
	if name == "shipping" {
		return "../cases/shipping/config/crd/bases"
	}
	return filepath.Join("../cases", name)
}

// listThroughClient shows that the scheme and the RESTMapper agree with the server on a kind's names.
func listThroughClient(
	t *testing.T, server *apiserver.Server, c cases.Case, listKind schema.GroupVersionKind, kind string,
) {
	t.Helper()
	scheme := c.NewScheme()
	list, err := scheme.New(listKind)
	must(t, err)
	if listKind.Kind != kind+"List" {
		// controller-runtime finds a list's kind by cutting off that word.
		return
	}
	if err := newClient(t, server, scheme, c.RESTMapper()).List(t.Context(), list.(client.ObjectList)); err != nil {
		t.Errorf("listing %s: %v", listKind, err)
	}
}

func newClient(
	t *testing.T, server *apiserver.Server, scheme *runtime.Scheme, mapper meta.RESTMapper,
) client.WithWatch {
	t.Helper()
	c, err := client.NewWithWatch(server.Config,
		client.Options{Scheme: scheme, Mapper: mapper, FieldValidation: metav1.FieldValidationStrict})
	must(t, err)
	return c
}

func optionalObjects(t *testing.T, dir, name string) []*unstructured.Unstructured {
	t.Helper()
	if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
		return nil
	}
	return apiserver.ReadObjects(t, filepath.Join(dir, name))
}

func checkRejected(t *testing.T, server *apiserver.Server, objects []*unstructured.Unstructured) {
	t.Helper()
	for _, object := range objects {
		_, err := server.DryRun(t.Context(), object)
		expected := object.GetAnnotations()["expect"]
		if !apierrors.IsInvalid(err) && !apierrors.IsBadRequest(err) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, want a refusal with %q", object.GetName(), err, expected)
		}
	}
}

// checkThroughGo shows that an object passes through its Go type unchanged, as it was sent and as the server
// stored it, and that Go's defaulting makes the one from the other.
func checkThroughGo(t *testing.T, scheme *runtime.Scheme, sent, stored *unstructured.Unstructured) {
	t.Helper()
	same(t, sent.GetName()+" through Go", encodeTyped(t, decodeTyped(t, scheme, sent)), sent.Object)
	same(t, sent.GetName()+" from the server through Go", encodeTyped(t, decodeTyped(t, scheme, stored)), stored.Object)

	typed := decodeTyped(t, scheme, sent)
	scheme.Default(typed)
	defaulted := encodeTyped(t, typed)
	defaulted["metadata"] = stored.Object["metadata"]
	if _, kept := stored.Object["status"]; !kept {
		// A status subresource is dropped on creation.
		delete(defaulted, "status")
	}
	same(t, sent.GetName()+" with Go's defaults", defaulted, stored.Object)
}

// checkThroughCBOR takes an object from the server's binary encoding into its Go type, and back.
func checkThroughCBOR(t *testing.T, scheme *runtime.Scheme, object *unstructured.Unstructured) {
	t.Helper()
	codec := cbor.NewSerializer(scheme, scheme)
	through := func(from, into runtime.Object) runtime.Object {
		data, err := runtime.Encode(codec, from)
		must(t, err)
		decoded, _, err := codec.Decode(data, nil, into)
		must(t, err)
		return decoded
	}
	back := through(through(object, nil), &unstructured.Unstructured{})
	same(t, object.GetName()+" through CBOR", encodeTyped(t, back), encodeTyped(t, decodeTyped(t, scheme, object)))
}

func decodeTyped(t *testing.T, scheme *runtime.Scheme, object *unstructured.Unstructured) runtime.Object {
	t.Helper()
	typed, err := scheme.New(object.GroupVersionKind())
	must(t, err)
	text, err := object.MarshalJSON()
	must(t, err)
	must(t, utiljson.Unmarshal(text, typed))
	return typed
}

func encodeTyped(t *testing.T, typed runtime.Object) map[string]any {
	t.Helper()
	text, err := json.Marshal(typed)
	must(t, err)
	var object map[string]any
	must(t, utiljson.Unmarshal(text, &object))
	return object
}

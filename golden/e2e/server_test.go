package e2e

import (
	"os"
	"path/filepath"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kindsmith/kindsmith/golden/apiserver"
)

const noteCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.example.com}
spec:
  group: example.com
  names: {kind: Note, plural: notes}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {text: {type: string}}}}
`

func TestServerHarness(t *testing.T) {
	path := filepath.Join(t.TempDir(), "crd.yaml")
	if err := os.WriteFile(path, []byte(noteCRD), 0o644); err != nil {
		t.Fatal(err)
	}
	crds := apiserver.ReadCRDs(t, path)
	notes := apiserver.ParseObjects(t, []byte(`
{apiVersion: example.com/v1, kind: Note, metadata: {name: good}, text: hello}
---
{apiVersion: example.com/v1, kind: Note, metadata: {name: unknown-field}, txet: hello}
`))
	server := apiserver.Start(t)
	// The second round shows that Uninstall leaves neither the CRD nor its objects.
	for range 2 {
		server.Install(t, crds...)
		if _, err := server.Create(t.Context(), notes[0]); err != nil {
			t.Errorf("a valid object: %v", err)
		}
		if _, err := server.Create(t.Context(), notes[1]); !apierrors.IsBadRequest(err) {
			t.Errorf("an unknown field: got %v, want a bad request", err)
		}
		server.Uninstall(t, crds...)
	}

	config, err := clientcmd.BuildConfigFromFlags("", server.Kubeconfig(t))
	if err != nil {
		t.Fatal(err)
	}
	client := discovery.NewDiscoveryClientForConfigOrDie(config)
	if _, err := client.ServerResourcesForGroupVersion("apiextensions.k8s.io/v1"); err != nil {
		t.Errorf("through the kubeconfig: %v", err)
	}
}

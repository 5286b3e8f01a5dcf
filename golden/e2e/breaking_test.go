package e2e

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"

	"github.com/kindsmith/kindsmith/golden/apiserver"
	"github.com/kindsmith/kindsmith/golden/cases"
	"github.com/kindsmith/kindsmith/internal/cli"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
)

// TestWhatBreakingPassesUpgrades applies a random change that `breaking` passes to a server with stored objects.
func TestWhatBreakingPassesUpgrades(t *testing.T) {
	t.Parallel()
	server := apiserver.Start(t)
	session := &cli.Session{Stdout: io.Discard, Stderr: io.Discard}
	upgraded := 0
	for seed := range uint64(12) {
		dir := t.TempDir()
		path, baseline := filepath.Join(dir, "kindsmith.yaml"), filepath.Join(dir, "old.yaml")
		const output = `{"output": {"samples": "samples", "module": "example.com/random"},`
		before := append([]byte(output), specs.Random(seed)[1:]...)
		must(t, errors.Join(os.WriteFile(path, before, 0o600), os.WriteFile(baseline, before, 0o600)))
		must(t, session.Generate(path, false))
		server.Install(t, apiserver.ReadCRDs(t, filepath.Join(dir, "config/crd/bases"))...)
		var stored []*unstructured.Unstructured
		for _, sample := range projecttest.Glob(t, filepath.Join(dir, "samples/*_full.yaml")) {
			object, err := server.Create(t.Context(), apiserver.ReadObjects(t, sample)[0])
			must(t, err)
			stored = append(stored, object)
		}
		for change := range uint64(6) {
			must(t, os.WriteFile(path, specs.Changed(before, seed*10+change), 0o600))
			if session.Breaking(path, baseline) != nil || session.Generate(path, false) != nil {
				continue
			}
			upgraded++
			upgrade(t, server, filepath.Join(dir, "config/crd/bases"), stored)
			break
		}
	}
	if upgraded < 8 {
		t.Errorf("only %d changes passed", upgraded)
	}
}

func upgrade(t *testing.T, server *apiserver.Server, dir string, stored []*unstructured.Unstructured) {
	t.Helper()
	for _, crd := range apiserver.ReadCRDs(t, dir) {
		live, err := server.CRDs.Get(t.Context(), crd.Name, metav1.GetOptions{})
		must(t, err)
		live.Spec = crd.Spec
		_, err = server.CRDs.Update(t.Context(), live, metav1.UpdateOptions{})
		must(t, err)
	}
	// The server says nothing of when it has taken the new schemas up. Installing another CRD takes it through its queue.
	barrier := apiserver.ReadCRDs(t, "../cases/mysql/config/crd/bases")
	server.Install(t, barrier...)
	server.Uninstall(t, barrier...)
	for _, object := range stored {
		again := object.DeepCopy()
		again.Object["metadata"] = map[string]any{"name": "again", "namespace": object.GetNamespace()}
		now, err := server.DryRun(t.Context(), again)
		must(t, err)
		if path := firstMissing(now.Object["spec"], object.Object["spec"], "spec"); path != "" {
			t.Errorf("%s has lost %s", object.GetAPIVersion(), path)
		}
	}
}

// firstMissing returns the path of something that a value lacks and another has, or "".
func firstMissing(value, other any, path string) string {
	switch other := other.(type) {
	case map[string]any:
		fields, isObject := value.(map[string]any)
		for name, field := range other {
			if missing := firstMissing(fields[name], field, path+"."+name); missing != "" {
				return missing
			}
		}
		if isObject {
			return ""
		}
	case []any:
		if items, _ := value.([]any); len(items) == len(other) {
			for i, item := range other {
				if missing := firstMissing(items[i], item, path+"[*]"); missing != "" {
					return missing
				}
			}
			return ""
		}
	default:
		if fmt.Sprint(value) == fmt.Sprint(other) {
			return ""
		}
	}
	return path
}

// checkStoredAsWritten fails if the server drops a key of a CRD file, which a GitOps tool would report as drift.
func checkStoredAsWritten(t *testing.T, server *apiserver.Server, dir string) {
	t.Helper()
	resource := apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")
	crds, checked := dynamic.NewForConfigOrDie(server.Config).Resource(resource), 0
	for _, written := range apiserver.ReadObjects(t, dir) {
		if written.GetKind() != "CustomResourceDefinition" {
			continue
		}
		checked++
		stored, err := crds.Create(t.Context(), written, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		must(t, err)
		if path := firstMissing(stored.Object, written.Object, ""); path != "" {
			t.Errorf("the server does not store %s of %s as it is written", path, written.GetName())
		}
	}
	if checked == 0 {
		t.Errorf("%s has no CRD", dir)
	}
}

func TestCRDsAreStoredAsWritten(t *testing.T) {
	t.Parallel()
	server, dir := apiserver.Start(t), t.TempDir()
	path := filepath.Join(dir, "kindsmith.yaml")
	must(t, os.WriteFile(path, []byte(`
kindsmith: v1
output: {module: example.com/zero}
group: zero.example.com
version: v1
kinds:
  Zero:
    deprecated: false
    shortNames: []
    labels: {}
    printerColumns: [{name: A, jsonPath: .spec.a, priority: 0, description: "", format: ""}]
    spec:
      preserveUnknownFields: false
      validations: [{rule: "true", message: "", fieldPath: ""}]
      properties:
        a: {type: string, nullable: false, pattern: "", description: "", title: "", format: ""}
        b: {type: int32, minimum: 0, exclusiveMinimum: false}
        c: {type: list<string>, uniqueItems: false, minItems: 0}
`), 0o600))
	var log strings.Builder
	if err := (&cli.Session{Stdout: &log, Stderr: &log}).Generate(path, false); err != nil {
		t.Fatal(log.String())
	}
	checkStoredAsWritten(t, server, filepath.Join(dir, "config/crd/bases"))
	for _, c := range cases.All {
		checkStoredAsWritten(t, server, firstSet(c.Name))
	}
}

func TestCRDsAreStoredAsWrittenOnTheCorpus(t *testing.T) {
	dirs := projecttest.CorpusCRDs(t, *corpus)
	server, session := apiserver.Start(t), &cli.Session{Stdout: io.Discard, Stderr: io.Discard}
	for _, crdDir := range dirs {
		dir := t.TempDir()
		path := filepath.Join(dir, "kindsmith.yaml")
		must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.com/corpus\n"), 0o600))
		must(t, session.ImportCRD([]string{crdDir}, cli.ImportTarget{Spec: path}, false))
		must(t, session.Generate(path, false))
		checkStoredAsWritten(t, server, filepath.Join(dir, "config/crd/bases"))
	}
}

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const repository = "../../.."

func TestGoldenCasesPass(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles and runs the generated code")
	}
	var out strings.Builder
	if err := run(t.Context(), repository, "../../importer/fromcrd/testdata", &out); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?m)^total +7/7 +7/7 +7/7 +0 +\d+ +\d+$`).MatchString(out.String()) {
		t.Errorf("unexpected figures:\n%s", &out)
	}
}

func TestACRDThatIsNotImportedFailsTheRun(t *testing.T) {
	corpus := t.TempDir()
	const withoutVersions = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: a}, spec: {group: a.example.com}}`
	if err := os.WriteFile(filepath.Join(corpus, "crd.yaml"), []byte(withoutVersions), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := run(t.Context(), repository, corpus, &out)
	if err == nil || !strings.Contains(err.Error(), "would refuse") || !strings.Contains(out.String(), "0/1") {
		t.Errorf("got the error %v and the figures:\n%s", err, &out)
	}
}

func TestChanges(t *testing.T) {
	before := jsonval.Object{
		"status": jsonval.Object{}, "spec": jsonval.Object{"a": false, "b": nil, "c": []any{"4h"}, "d": jsonval.Object{}},
	}
	after := jsonval.Object{"spec": jsonval.Object{"c": []any{"4h0m0s"}}}
	want := []string{".spec.a was false and is null", `.spec.c[0] was "4h" and is "4h0m0s"`, ".spec.d was {} and is null"}
	if got := changes("", before, after); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

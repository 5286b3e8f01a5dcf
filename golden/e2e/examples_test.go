package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kindsmith/kindsmith/generator"
	"github.com/kindsmith/kindsmith/golden/apiserver"
)

// generateModule generates a copy of a spec in a new module, example.com/m, and returns its directory.
func generateModule(t *testing.T, specDir string) string {
	t.Helper()
	module := t.TempDir()
	for _, path := range []string{"../../go.mod", "../../go.sum", filepath.Join(specDir, "kindsmith.yaml")} {
		text, err := os.ReadFile(path)
		must(t, err)
		text = bytes.Replace(text, []byte("module github.com/kindsmith/kindsmith"), []byte("module example.com/m"), 1)
		must(t, os.WriteFile(filepath.Join(module, filepath.Base(path)), text, 0o666))
	}
	result, err := generator.Generate(filepath.Join(module, "kindsmith.yaml"))
	must(t, err)
	if result.Failed() {
		t.Fatal(result.Diagnostics)
	}
	for _, file := range result.Files {
		path := filepath.Join(module, file.Path)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, file.Content, 0o666))
	}
	return module
}

// TestMySQLInANewModule builds a program from the generated code, and passes the server's objects through it.
func TestMySQLInANewModule(t *testing.T) {
	t.Parallel()
	const example = "../../specs/mysql"
	module := generateModule(t, example)
	must(t, os.CopyFS(module, os.DirFS("testdata")))
	build := exec.CommandContext(t.Context(), "go", "build", "-o", "bin/", "./echo")
	build.Dir = module
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	server := apiserver.Start(t)
	server.Install(t, apiserver.ReadCRDs(t, filepath.Join(module, "config"))...)
	checkRejected(t, server, apiserver.ReadObjects(t, filepath.Join(example, "rejected.yaml")))
	for _, sent := range apiserver.ReadObjects(t, filepath.Join(example, "accepted.yaml")) {
		stored, err := server.Create(t.Context(), sent)
		must(t, err)
		for _, object := range []*unstructured.Unstructured{sent, stored} {
			text, err := object.MarshalJSON()
			must(t, err)
			echo := exec.CommandContext(t.Context(), filepath.Join(module, "bin", "echo"))
			echo.Stdin, echo.Stderr = bytes.NewReader(text), t.Output()
			echoed, err := echo.Output()
			must(t, err)
			same(t, object.GetName()+" through Go", apiserver.ParseObjects(t, echoed)[0], object)
		}
	}
}

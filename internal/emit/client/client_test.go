package client_test

import (
	"bytes"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/emit/render"
	"github.com/kindsmith/kindsmith/internal/output"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
	"github.com/kindsmith/kindsmith/internal/testutil/specs"
)

const header = "kindsmith: v1\noutput: {client: client}\n"

func TestNamesThatWouldClash(t *testing.T) {
	const first = "{group: a.io, version: v1, kinds: "
	const second = "\n---\n{group: a.com, version: v2, go: {package: api/acom/v2}, kinds: "
	for text, want := range map[string]string{
		first + "{Pod: {}, PodNamespace: {}}}":       "would both be PodNamespaceLister",
		first + "{Pod: {}, ExtractPod: {}}}":         "would both be ExtractPod",
		first + "{Pod: {}}}" + second + "{Pod: {}}}": "+groupGoName=",
	} {
		p := projecttest.Load(t, header+"---\n"+text)
		render.Files(p, render.Options{})
		if report := diag.Text(p.Report(), false); !p.Failed() || !strings.Contains(report, want) {
			t.Errorf("%s: want %q, got:\n%s", text, want, report)
		}
	}
}

func TestOnlyApplyConfigurations(t *testing.T) {
	p := projecttest.Load(t, `{kindsmith: v1, output: {client: {path: c, only: [applyconfiguration]}},
  group: a.io, version: v1, kinds: {Pod: {}}}`)
	var paths []string
	for _, file := range render.Files(p, render.Options{}) {
		if rest, isClient := strings.CutPrefix(file.Path, "c/"); isClient {
			paths = append(paths, path.Dir(rest))
		} else if bytes.Contains(file.Content, []byte(`"k8s.io/client-go`)) {
			t.Errorf("%s imports client-go", file.Path)
		}
	}
	want := []string{
		"applyconfiguration", "applyconfiguration/a/v1", "applyconfiguration/internal", "applyconfiguration/internal/apply",
		"applyconfiguration/internal/apply/typeconverter",
	}
	if paths = slices.Compact(slices.Sorted(slices.Values(paths))); !slices.Equal(paths, want) {
		t.Errorf("got %q, want %q", paths, want)
	}
}

func TestExpansionsUseTheClient(t *testing.T) {
	p := projecttest.Load(t, header+"group: a.io\nversion: v1\nkinds: {Pod: {}}")
	own := output.File{Path: "client/clientset/versioned/typed/a/v1/pod_expansion.go", Content: []byte(`package v1

type PodExpansion interface{ Where() string }

func (c *pods) Where() string { return c.GetNamespace() }
`)}
	name := filepath.Join(p.Dir, own.Path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, own.Content, 0o600)); err != nil {
		t.Fatal(err)
	}
	fake := output.File{
		Path:    path.Join(path.Dir(own.Path), "fake/fake_pod_expansion.go"),
		Content: []byte("package fake\n\nfunc (c *fakePods) Where() string { _ = c.Fake; return c.Namespace() }\n"),
	}
	typeCheck(t, append(render.Files(p, render.Options{}), own, fake))
}

func typeCheck(t *testing.T, files []output.File) {
	t.Helper()
	sources := map[string][]byte{}
	for _, file := range files {
		if path.Ext(file.Path) == ".go" && !strings.HasSuffix(file.Path, "_test.go") {
			sources["example.com/m/"+file.Path] = file.Content
		}
	}
	if _, err := projecttest.CheckPackages(sources); err != nil || len(sources) == 0 {
		t.Errorf("%d files: %v", len(sources), err)
	}
}

func TestClientsOfRandomSpecsCompile(t *testing.T) {
	if testing.Short() {
		t.Skip("builds client-go")
	}
	for seed := range uint64(20) {
		text := strings.Replace(string(specs.Random(seed)), "{", `{"output": {"client": "client"},`, 1)
		typeCheck(t, render.Files(projecttest.Load(t, text), render.Options{}))
	}
}

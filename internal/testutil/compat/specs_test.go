package compat

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/kindsmith/kindsmith/generator"
	"github.com/kindsmith/kindsmith/internal/testutil/projecttest"
)

const specFile = "kindsmith.yaml"

func TestSpecs(t *testing.T) {
	forEachRelease(t, func(t *testing.T, dir string) {
		for _, name := range glob(t, filepath.Join(dir, "specs", "*.txtar")) {
			c, archive := readCase(t, name)
			t.Run(c.name, func(t *testing.T) {
				t.Parallel()
				c.turnGuardsOff()
				generated := c.generate(t)
				want, got := decodeAll(t, below("crds/", archive)), decodeAll(t, abridgedCRDs(t, generated))
				if difference := cmp.Diff(want, got); difference != "" {
					t.Errorf("the CRDs (-released +now):\n%s", difference)
				}
				compareAPI(t, below("go/", archive), c.goAPI(t, generated))
			})
		}
	})
}

// specCase is a spec with the hand-written files beside it.
type specCase struct {
	name  string
	input files
}

func readCase(t *testing.T, name string) (c specCase, archive files) {
	t.Helper()
	archive = readArchive(t, name)
	return specCase{name: strings.TrimSuffix(filepath.Base(name), ".txtar"), input: below("input/", archive)}, archive
}

var declarationsKey = regexp.MustCompile(`(?m)^(kinds|types):`)

// turnGuardsOff takes the changelog's step that keeps the CRDs of a spec without `kubernetes` as they were.
func (c specCase) turnGuardsOff() {
	if bytes.Contains(c.input[specFile], []byte("\nkubernetes:")) {
		return
	}
	for name, text := range c.input {
		documents := bytes.SplitAfter(text, []byte("\n---\n"))
		for i, document := range documents {
			if at := declarationsKey.FindIndex(document); at != nil && path.Ext(name) == ".yaml" {
				documents[i] = slices.Concat(document[:at[0]], []byte("guards: false\n"), document[at[0]:])
			}
		}
		c.input[name] = bytes.Join(documents, nil)
	}
}

// importPath is the one that the case had among the golden files. Its spec and its hand-written Go may name it.
func (c specCase) importPath() string { return module + "/golden/cases/" + c.name }

// generate returns the generated files together with the input.
func (c specCase) generate(t *testing.T) files {
	t.Helper()
	dir, all := t.TempDir(), maps.Clone(c.input)
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(repository, name))
		must(t, err)
		all[name] = bytes.Replace(text, []byte("module "+module), []byte("module "+c.importPath()), 1)
	}
	for name, content := range all {
		must(t, os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), content, 0o666))
	}
	result, err := generator.Generate(filepath.Join(dir, specFile))
	must(t, err)
	if result.Failed() {
		t.Fatal(result.Diagnostics)
	}
	for _, file := range result.Files {
		all[file.Path] = file.Content
	}
	return all
}

// goAPI type-checks a case's Go without its tests, and returns the declarations that other packages can use.
func (c specCase) goAPI(t *testing.T, generated files) files {
	t.Helper()
	sources := withPrefix(c.importPath()+"/", generated)
	maps.DeleteFunc(sources, func(name string, _ []byte) bool { return strings.HasSuffix(name, "_test.go") })
	packages, err := projecttest.CheckPackages(sources)
	must(t, err)
	for importPath, pkg := range packages {
		if isInternal(pkg) {
			delete(packages, importPath)
		}
	}
	return declarations(packages)
}

// abridgedCRDs returns the CRDs among the files, each as a line of JSON.
func abridgedCRDs(t *testing.T, generated files) files {
	t.Helper()
	// This reaches the keywords of spec.a.b. Kubernetes' own types go much deeper, and are large.
	const depth = 13
	crds := files{}
	for name, content := range generated {
		isCRD := path.Ext(name) == ".yaml" && bytes.Contains(content, []byte("\nkind: CustomResourceDefinition\n"))
		// A Helm template is no YAML until it is rendered.
		if isCRD && !bytes.HasPrefix(content, []byte("{{")) {
			crds[name] = encode(t, abridge(t, decode(t, content), depth))
		}
	}
	return crds
}

// abridge replaces each object that is nested deeper than depth with its digest.
func abridge(t *testing.T, value any, depth int) any {
	t.Helper()
	switch value := value.(type) {
	case map[string]any:
		if depth <= 0 {
			return fmt.Sprintf("sha256:%.8x", sha256.Sum256(encode(t, value)))
		}
		for key, child := range value {
			value[key] = abridge(t, child, depth-1)
		}
	case []any:
		for i, item := range value {
			value[i] = abridge(t, item, depth-1)
		}
	}
	return value
}

func encode(t *testing.T, value any) []byte {
	t.Helper()
	text, err := json.Marshal(value)
	must(t, err)
	return text
}

// decode reads YAML or JSON, and keeps 64-bit integers exact.
func decode(t *testing.T, text []byte) map[string]any {
	t.Helper()
	var err error
	if !json.Valid(text) {
		text, err = yaml.YAMLToJSON(text)
		must(t, err)
	}
	var object map[string]any
	must(t, utiljson.Unmarshal(text, &object))
	return object
}

func decodeAll(t *testing.T, contents files) map[string]any {
	t.Helper()
	objects := map[string]any{}
	for name, text := range contents {
		objects[name] = decode(t, text)
	}
	return objects
}

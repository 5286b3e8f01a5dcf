package specschema

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
	"github.com/kindsmith/kindsmith/internal/util/jsonval"
)

const repository = "../../.."

var update = flag.Bool("update", false, "rewrite docs/reference/keys.md")

func decodeSchema(t *testing.T) any {
	t.Helper()
	data, err := JSONSchema()
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

// compileSchema also checks the schema against draft-07's own.
func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource(FileName, decodeSchema(t)); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile(FileName)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func parse(t *testing.T, text string) []*yamldoc.Node {
	t.Helper()
	nodes, ok := yamldoc.Parse("spec.yaml", []byte(text), yamldoc.Spec, diag.Sources{}, new(diag.List))
	if !ok {
		t.Fatalf("not YAML: %s", text)
	}
	return nodes
}

func TestEveryGoodSpecIsValid(t *testing.T) {
	schema, documents := compileSchema(t), 0
	err := filepath.WalkDir(filepath.Join(repository, "specs"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != "kindsmith.yaml" || strings.Contains(path, "error") {
			return err
		}
		loaded, err := spec.Load(path, input.Disk{}, diag.Sources{}, new(diag.List))
		if err != nil {
			return err
		}
		for _, document := range loaded.Documents {
			documents++
			if err := schema.Validate(document.Node.JSON()); err != nil {
				t.Errorf("%s: %v", document.Node.Pos, err)
			}
		}
		return nil
	})
	if err != nil || documents == 0 {
		t.Fatalf("read %d documents: %v", documents, err)
	}
}

func TestValidDocuments(t *testing.T) {
	schema := compileSchema(t)
	for _, text := range []string{
		"kinds: {Gone: null, Same: {}}",
		"types: {Gone: null, A: {properties: {gone: null, b: {maximum: null, type: null}}}}",
		"kinds: {A: {labels: {gone: null}, scope: null, subresources: {scale: {labelSelectorPath: .status.selector}}}}",
		"types: {A: {description: 8.0, required: yes, enum: [on, 1, null], default: {a: [1]}}}",
		"types: {A: 'list< map<other.example.com/v1.Backup> >'}",
		"types: {A: {x-kubernetes-validations: [{rule: 'true'}, self > 0], additionalProperties: true}}",
		"types: {A: {required: [a], exactlyOneOf: [[a, b], [c, d]], waive: {inert-default: on purpose}}}",
		"types: {A: {go: {tags: {yaml: a}, constants: {One: 1, Two: {value: 2}}}}}",
	} {
		if err := schema.Validate(parse(t, text)[0].JSON()); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestInvalidDocuments(t *testing.T) {
	schema := compileSchema(t)
	for text, want := range map[string]string{
		"kindsmith: v2":                                  "at '/kindsmith'",
		"knds: {}":                                       "'knds' not allowed",
		"group: [a]":                                     "at '/group'",
		"include: a.yaml":                                "at '/include'",
		"include: [null]":                                "at '/include/0'",
		"kinds: {A: string}":                             "at '/kinds/A'",
		"kinds: {A: {scope: Global}}":                    "at '/kinds/A/scope'",
		"kinds: {A: {storage: maybe}}":                   "at '/kinds/A/storage'",
		"kinds: {A: {printerColumns: [{name: A}]}}":      "missing property 'jsonPath'",
		"kinds: {A: {spec: {replicas: int32}}}":          "'replicas' not allowed",
		"types: {A: {plural: as}}":                       "'plural' not allowed",
		"types: {A: '[]string'}":                         "does not match pattern",
		"types: {A: {type: 'map<string, int32>'}}":       "at '/types/A/type'",
		"types: {A: [string]}":                           "at '/types/A'",
		"types: {A: {properties: {b: {maxLength: -1}}}}": "at '/types/A/properties/b/maxLength'",
		"types: {A: {items: {minimum: [1]}}}":            "at '/types/A/items/minimum'",
		"types: {A: {validations: [{message: m}]}}":      "missing property 'rule'",
	} {
		if err := schema.Validate(parse(t, text)[0].JSON()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestEveryKeyHasADescription(t *testing.T) {
	var visit func(path string, value any)
	visit = func(path string, value any) {
		for _, item := range jsonval.Get[[]any](value) {
			visit(path, item)
		}
		for key, child := range jsonval.Get[jsonval.Object](value) {
			if key != "properties" {
				visit(path, child)
				continue
			}
			for name, property := range jsonval.Get[jsonval.Object](child) {
				if jsonval.Get[string](property, "description") == "" {
					t.Errorf("%s/%s has no description", path, name)
				}
				visit(path+"/"+name, property)
			}
		}
	}
	visit("", decodeSchema(t))
}

func TestCompletionsAreTypes(t *testing.T) {
	var labels []string
	for _, snippet := range jsonval.Get[[]any](decodeSchema(t), "definitions", "type", "defaultSnippets") {
		label := jsonval.Get[string](snippet, "label")
		if _, err := spec.ParseType(label); err != nil || !regexp.MustCompile(typePattern).MatchString(label) {
			t.Errorf("%s is offered, and is not a type: %v", label, err)
		}
		labels = append(labels, label)
	}
	for _, want := range []string{
		"duration", "set<T>", "corev1.PodTemplateSpec", "metav1.LabelSelector", "resource.Quantity",
	} {
		if !slices.Contains(labels, want) {
			t.Errorf("%s is not offered", want)
		}
	}
}

func TestReferenceIsCurrent(t *testing.T) {
	path := filepath.Join(repository, "docs", "reference", "keys.md")
	if *update {
		if err := os.WriteFile(path, Reference(), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(yamldoc.Decode(saved), string(Reference())); diff != "" {
		t.Errorf("%s is stale; run this test with -update:\n%s", path, diff)
	}
}

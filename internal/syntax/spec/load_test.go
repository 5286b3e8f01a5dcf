package spec

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindsmith/kindsmith/internal/diag"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
)

// loadFiles loads root.yaml, and returns the version of each document and the diagnostics.
func loadFiles(t *testing.T, files map[string]string) (versions, problems string) {
	t.Helper()
	t.Chdir(t.TempDir())
	// The directory's name is no pattern.
	const directory = "a[1]"
	for name, text := range files {
		path := filepath.Join(directory, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	var diags diag.List
	loaded, err := Load(filepath.Join(directory, "root.yaml"), input.Disk{}, diag.Sources{}, &diags)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, document := range loaded.Documents {
		names = append(names, document.Text("version"))
	}
	return strings.Join(names, " "), strings.ReplaceAll(diag.Text(diags.Sorted(), false),
		directory+string(filepath.Separator), "")
}

func TestIncludesAreReadOnceAndInOrder(t *testing.T) {
	versions, problems := loadFiles(t, map[string]string{
		"root.yaml":   "kindsmith: v1\nversion: v1\ninclude: [apis/*.yaml, '*.yaml']\n---\nversion: v2",
		"apis/b.yaml": "version: v4\ninclude: [a.yaml]",
		"apis/a.yaml": "version: v3\ninclude: [../root.yaml, ../more.yaml]",
		"more.yaml":   "version: v5\ninclude: [more.yaml]",
	})
	if versions != "v1 v2 v3 v4 v5" || problems != "" {
		t.Errorf("got %s\n%s", versions, problems)
	}
}

func TestMissingRootIsAnIOError(t *testing.T) {
	_, err := Load(filepath.Join(t.TempDir(), "none.yaml"), input.Disk{}, diag.Sources{}, new(diag.List))
	if !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestProblemsOfDocuments(t *testing.T) {
	const head = "kindsmith: v1\n"
	for _, test := range []struct{ text, want string }{
		{"# nothing", "root.yaml:1:1: error: the spec is empty [format-version]"},
		{"group: a.b", "does not state its format version"},
		{"kindsmith: v2\nfuture: 1", `root.yaml:1:12: error: format version "v2" is not known`},
		{"kind: CustomResourceDefinition", "kindsmith import crd"},
		{"- a", "a document is a mapping, not a list"},
		{head + "include: [none.yaml]", `root.yaml:2:11: error: cannot include "none.yaml": no such file`},
		{head + "include: ['[']", "syntax error in pattern"},
		{head + "include: a.yaml", `write ["a.yaml"]`},
		{head + "---\noutput: {crd: x}", `"output" belongs in the first document`},
		{head + "Group: a.b", `did you mean "group"? Keys are case-sensitive`},
		{head + "output: {crds: x}", `did you mean "crd"?`},
		{head + "output: {embed: maybe}", `"embed" takes true or false here, not "maybe"`},
		{head + "go: {omit: [Resuorce]}", `did you mean "Resource"?`},
	} {
		_, problems := loadFiles(t, map[string]string{"root.yaml": test.text})
		if !strings.Contains(problems, test.want) || strings.Count(problems, "error:") != 1 {
			t.Errorf("%q: want only %q, got:\n%s", test.text, test.want, problems)
		}
	}
}

package scaffold

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/syntax/input"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

const (
	root   = "kindsmith.yaml"
	header = "kindsmith: v1\noutput: {module: example.com/m}\ngroup: a.example.com\nversion: v1\n"
)

func load(tb testing.TB, files input.FS) *compile.Project {
	tb.Helper()
	loaded, err := compile.Load(root, compile.Options{Files: files})
	if err != nil {
		tb.Fatal(err)
	}
	if loaded.Failed() {
		tb.Fatal(refusal("load the spec", loaded))
	}
	return loaded
}

// add returns the edited root file and the notes.
func add(t *testing.T, data []byte, target Target) ([]byte, string) {
	t.Helper()
	files := input.Memory{root: data}
	edit, err := Add(load(t, files), target, files)
	if err != nil {
		t.Fatal(err)
	}
	return edit.written[0].Content, strings.Join(edit.Notes(), "\n")
}

// apply returns the files as they are after an edit.
func apply(edit *Edit, files input.Memory) input.Memory {
	after := maps.Clone(files)
	for _, file := range edit.written {
		after[filepath.Clean(file.Path)] = file.Content
	}
	for _, path := range edit.removed {
		delete(after, path)
	}
	return after
}

// TestEdits runs testdata/*.txtar. In each, a file named "add GROUP VERSION [KIND]" or "remove GROUP VERSION [KIND]"
// has the notes and the diff, or the error, of that command on the other files.
func TestEdits(t *testing.T) {
	commands := map[string]func(*compile.Project, Target, input.FS) (*Edit, error){"add": Add, "remove": Remove}
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := input.Memory{}
		for i, file := range archive.Files {
			words := append(strings.Fields(file.Name), "")
			if commands[words[0]] == nil {
				files[filepath.FromSlash(file.Name)] = file.Data
				continue
			}
			var got string
			target := Target{words[1], words[2], words[3]}
			if edit, err := commands[words[0]](load(t, files), target, files); err != nil {
				got = "error: " + err.Error() + "\n"
			} else {
				got = describe(t, edit, files)
			}
			if diff := cmp.Diff(string(file.Data), got); diff != "" && !*update {
				t.Errorf("%s: %s:\n%s", path, file.Name, diff)
			}
			archive.Files[i].Data = []byte(got)
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func describe(t *testing.T, edit *Edit, files input.Memory) string {
	t.Helper()
	var result strings.Builder
	result.WriteString(strings.Join(edit.Notes(), "\n") + "\n")
	for _, file := range edit.written {
		before := string(files[file.Path])
		diff, err := udiff.ToUnified(file.Path, file.Path, before, udiff.Lines(before, string(file.Content)), 1)
		if err != nil {
			t.Fatal(err)
		}
		result.WriteString(diff)
	}
	for _, path := range edit.removed {
		result.WriteString("deleted " + path + "\n")
	}
	return result.String()
}

func TestAddKeepsHowAFileWasSaved(t *testing.T) {
	const text = header + "# Größe\nkinds:\n  A: {description: größer}\n  B:\n    description: b\n"
	crlf := func(text string) []byte { return []byte(strings.ReplaceAll(text, "\n", "\r\n")) }
	for name, save := range map[string]func(string) []byte{
		"CRLF": crlf,
		"BOM":  func(text string) []byte { return []byte("\ufeff" + text) },
		"UTF-16": func(text string) []byte {
			data, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf(text))
			return data
		},
	} {
		for _, target := range []Target{{Version: "v2"}, {Version: "v1", Kind: "C"}} {
			want, wantNotes := add(t, []byte(text), target)
			got, notes := add(t, save(text), target)
			if !bytes.Equal(got, save(string(want))) || notes != wantNotes {
				t.Errorf("%s, %v: got\n%q\n%s\nwant\n%q\n%s", name, target, got, notes, save(string(want)), wantNotes)
			}
		}
	}
}

func TestAddKeepsTheLastValueOfAFile(t *testing.T) {
	for _, ending := range []string{"text", "text\n", "|\n      text", "|+\n      text", "|+\n      text\n\n",
		">2\n       text", "|\n      text\n      # not a comment", "\"one\n# two\n\"", "text\n  # comment",
		"text\n...", "text\n---\n"} {
		for _, target := range []Target{{Version: "v2"}, {Version: "v1", Kind: "B"}} {
			before := []byte(header + "kinds:\n  A:\n    description: " + ending)
			after, _ := add(t, before, target)
			description := func(data []byte) string {
				return load(t, input.Memory{root: data}).Spec.Documents[0].Node.Get("kinds", "A", "description").Text
			}
			if got, want := description(after), description(before); got != want {
				t.Errorf("%q, %v: the description became %q, from %q", ending, target, got, want)
			}
		}
	}
}

// FuzzAdd checks that an edit which is accepted changes no earlier schema.
func FuzzAdd(f *testing.F) {
	for _, body := range []string{"", "kinds: {}", "kinds: {A: {}}",
		"kinds:\n  A: &a\n    description: |\n      a\n  B: *a\n", "kinds: {\n A: {\n }\n}"} {
		f.Add(body, true)
		f.Add(body, false)
	}
	f.Fuzz(func(t *testing.T, body string, newKind bool) {
		files, target := input.Memory{root: []byte(header + body)}, Target{Group: "a.example.com", Version: "v2"}
		if newKind {
			target.Version, target.Kind = "v1", "Added"
		}
		before, err := compile.Load(root, compile.Options{Files: files})
		if err != nil || before.Failed() {
			t.Skip()
		}
		edit, err := Add(before, target, files)
		if err != nil {
			t.Skip()
		}
		after := load(t, apply(edit, files))
		for _, old := range before.CRDs {
			version := old.Resource.Versions[0].Version()
			for _, now := range after.CRDs {
				diff := cmp.Diff(old.Schemas[version].JSON(), now.Schemas[version].JSON())
				if now.FileName() == old.FileName() && diff != "" {
					t.Errorf("%s changed:\n%s", old.FileName(), diff)
				}
			}
		}
	})
}

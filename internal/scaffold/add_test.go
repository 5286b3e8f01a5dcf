package scaffold

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/tools/txtar"

	"github.com/kindsmith/kindsmith/internal/compile"
	"github.com/kindsmith/kindsmith/internal/syntax/spec"
	"github.com/kindsmith/kindsmith/internal/syntax/yamldoc"
)

var update = flag.Bool("update", false, "rewrite the results in testdata")

const (
	root   = "kindsmith.yaml"
	header = "kindsmith: v1\noutput: {module: example.com/m}\ngroup: a.example.com\nversion: v1\n"
)

func load(tb testing.TB, files spec.Files) *compile.Project {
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
	files := spec.Memory{root: data}
	edit, err := Add(load(t, files), target, files)
	if err != nil {
		t.Fatal(err)
	}
	edited, err := edit.ReadFile(root)
	if err != nil {
		t.Fatal(err)
	}
	return edited, strings.Join(edit.Notes(), "\n")
}

// TestAdd runs testdata/*.txtar. In each, a file named "add GROUP VERSION [KIND]" has the notes and the diff,
// or the error, of that command on the other files.
func TestAdd(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files := spec.Memory{}
		for i, file := range archive.Files {
			words := append(strings.Fields(file.Name), "")
			if words[0] != "add" {
				files[file.Name] = file.Data
				continue
			}
			got := describeAdd(t, files, Target{words[1], words[2], words[3]})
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

func describeAdd(t *testing.T, files spec.Memory, target Target) string {
	t.Helper()
	edit, err := Add(load(t, files), target, files)
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	result := strings.Join(edit.Notes(), "\n") + "\n"
	for _, s := range edit.sources {
		before := string(files[s.path])
		diff, err := udiff.ToUnified(s.path, s.path, before, udiff.Lines(before, s.text), 1)
		if err != nil {
			t.Fatal(err)
		}
		result += diff
	}
	return result
}

func TestAddKeepsHowAFileWasSaved(t *testing.T) {
	const text = header + "# Größe\nkinds:\n  A: {description: größer}\n  B:\n    description: b\n"
	crlf := func(text string) []byte { return []byte(strings.ReplaceAll(text, "\n", "\r\n")) }
	for name, save := range map[string]func(string) []byte{
		"CRLF": crlf,
		"BOM":  func(text string) []byte { return []byte(byteOrderMark + text) },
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
	for _, ending := range []string{"text", "text\n", "|\n      text", "|+\n      text", "|+\n      text\n\n", ">2\n       text",
		"|\n      text\n      # not a comment", "\"one\n# two\n\"", "text\n  # comment", "text\n...", "text\n---\n"} {
		for _, target := range []Target{{Version: "v2"}, {Version: "v1", Kind: "B"}} {
			before := []byte(header + "kinds:\n  A:\n    description: " + ending)
			after, _ := add(t, before, target)
			description := func(data []byte) string {
				return load(t, spec.Memory{root: data}).Spec.Documents[0].Node.Get("kinds", "A", "description").Text
			}
			if got, want := description(after), description(before); got != want {
				t.Errorf("%q, %v: the description became %q, from %q", ending, target, got, want)
			}
		}
	}
}

// FuzzAdd checks that an edit which is accepted removes no line without a note, and changes no earlier schema.
func FuzzAdd(f *testing.F) {
	for _, body := range []string{"", "kinds: {}", "kinds: {A: {}}", "kinds:\n  A: &a\n    description: |\n      a\n  B: *a\n", "kinds: {\n A: {\n }\n}"} {
		f.Add(body, true)
		f.Add(body, false)
	}
	f.Fuzz(func(t *testing.T, body string, newKind bool) {
		files, target := spec.Memory{root: []byte(header + body)}, Target{Group: "a.example.com", Version: "v2"}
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
		edited := yamldoc.Decode([]byte(edit.sources[0].text))
		if !strings.Contains(strings.Join(edit.Notes(), ""), "had to change") {
			for line := range strings.SplitSeq(yamldoc.Decode(files[root]), "\n") {
				_, rest, found := strings.Cut(edited, line)
				if edited = rest; !found {
					t.Fatalf("the line %q is gone", line)
				}
			}
		}
		after := load(t, edit)
		for _, old := range before.CRDs {
			version := old.Resource.Versions[0].Version()
			for _, now := range after.CRDs {
				if diff := cmp.Diff(old.Schemas[version].JSON(), now.Schemas[version].JSON()); now.FileName() == old.FileName() && diff != "" {
					t.Errorf("%s changed:\n%s", old.FileName(), diff)
				}
			}
		}
	})
}

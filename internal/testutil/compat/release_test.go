package compat

import (
	"flag"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const (
	module     = "github.com/kindsmith/kindsmith"
	repository = "../../.."
)

var (
	record   = flag.String("record", "", "store the data of a release under this name")
	checkout = flag.String("checkout", repository, "the source tree that -record reads")
)

// files has contents by path, with slashes.
type files = map[string][]byte

func TestMain(m *testing.M) {
	flag.Parse()
	if *record != "" {
		// The other tests read what is being written.
		_ = flag.Set("test.run", "^TestRecord$")
	}
	m.Run()
}

// TestRecord stores a release's data. What its specs generate is taken from its golden files.
func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("needs -record, which `make record-release` passes")
	}
	dir := filepath.Join("testdata", *record)
	must(t, os.MkdirAll(filepath.Join(dir, "specs"), 0o777))
	writeArchive(t, filepath.Join(dir, "api.txtar"), publicAPI(t, *checkout))

	templates := readTree(t, filepath.Join(*checkout, "templates"))
	maps.DeleteFunc(templates, func(name string, _ []byte) bool { return path.Ext(name) != ".tmpl" })
	writeArchive(t, filepath.Join(dir, "templates.txtar"), templates)

	for _, spec := range glob(t, filepath.Join(*checkout, "specs", "*", specFile)) {
		name := filepath.Base(filepath.Dir(spec))
		c := specCase{name: name, input: readTree(t, filepath.Dir(spec))}
		for _, unused := range []string{"accepted.yaml", "rejected.yaml", "diagnostics.txt"} {
			delete(c.input, unused)
		}
		generated := readTree(t, filepath.Join(*checkout, "golden", "cases", name))
		for file, content := range generated {
			if path.Ext(file) == ".go" && !strings.Contains(string(content), "DO NOT EDIT") {
				c.input[file] = content
			}
		}
		archive := withPrefix("input/", c.input)
		maps.Copy(archive, withPrefix("crds/", abridgedCRDs(t, generated)))
		maps.Copy(archive, withPrefix("go/", c.goAPI(t, generated)))
		writeArchive(t, filepath.Join(dir, "specs", name+".txtar"), archive)
	}
}

func forEachRelease(t *testing.T, test func(t *testing.T, dir string)) {
	t.Helper()
	for _, dir := range glob(t, "testdata/*") {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	matches, err := filepath.Glob(pattern)
	if len(matches) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return matches
}

func readTree(t *testing.T, dir string) files {
	t.Helper()
	tree, found := os.DirFS(dir), files{}
	must(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name], err = fs.ReadFile(tree, name)
		}
		return err
	}))
	return found
}

func readArchive(t *testing.T, name string) files {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	must(t, err)
	found := files{}
	for _, file := range archive.Files {
		found[file.Name] = file.Data
	}
	return found
}

func writeArchive(t *testing.T, name string, contents files) {
	t.Helper()
	archive := &txtar.Archive{}
	for _, file := range slices.Sorted(maps.Keys(contents)) {
		archive.Files = append(archive.Files, txtar.File{Name: file, Data: contents[file]})
	}
	must(t, os.WriteFile(name, txtar.Format(archive), 0o666))
}

func withPrefix(prefix string, contents files) files {
	renamed := files{}
	for name, content := range contents {
		renamed[prefix+name] = content
	}
	return renamed
}

// below returns the files whose names have a prefix, without it.
func below(prefix string, contents files) files {
	found := files{}
	for name, content := range contents {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			found[rest] = content
		}
	}
	return found
}
